// The run's data. Columns are packed as page_columns.c describes, and unpacked on first use.

/** @type {ReportData} */
const REPORT = JSON.parse(byId("data").textContent || "");
const DEVICES = REPORT.devices;
const ROWS = REPORT.table.count;

const DIGIT_VALUES = new Uint8Array(128);
[..."ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"].forEach((digit, value) => {
  DIGIT_VALUES[digit.charCodeAt(0)] = value;
});

/** @param {{text: string, at: number}} reader */
function readNumber(reader) {
  let value = 0;
  for (let scale = 1; ; scale *= 32) {
    const digit = DIGIT_VALUES[reader.text.charCodeAt(reader.at++)];
    value += (digit % 32) * scale;
    if (digit < 32) {
      return value;
    }
  }
}

/** @template K, V @param {(key: K) => V} make @returns {(key: K) => V} */
function cached(make) {
  const made = new Map();
  return (key) => {
    if (!made.has(key)) {
      made.set(key, make(key));
    }
    return made.get(key);
  };
}

/** @template T @param {T[]} items @param {(item: T) => string} keyOf */
function bucketed(items, keyOf) {
  /** @type {Map<string, T[]>} */
  const buckets = new Map();
  for (const item of items) {
    const bucket = buckets.get(keyOf(item)) || [];
    bucket.push(item);
    buckets.set(keyOf(item), bucket);
  }
  return [...buckets];
}

const unpack = cached((/** @type {PackedColumn} */ { values, runs }) => {
  const cells = values.length > 0xffff ? new Uint32Array(ROWS) : new Uint16Array(ROWS);
  const reader = { text: runs, at: 0 };
  for (let row = 0; reader.at < runs.length;) {
    const code = readNumber(reader);
    for (let left = code % 2 ? readNumber(reader) : 1; left > 0; left--) {
      cells[row++] = code >> 1;
    }
  }
  return /** @type {Column} */ ({ values, cells });
});

const unpackNames = cached((/** @type {string} */ text) => {
  const reader = { text, at: 0 };
  const names = [];
  for (let name = ""; reader.at < text.length;) {
    const shared = readNumber(reader);
    const end = text.indexOf(" ", reader.at);
    name = name.slice(0, shared) + text.slice(reader.at, end);
    names.push(name);
    reader.at = end + 1;
  }
  return names;
});

function caseNames() {
  return unpackNames(REPORT.table.names);
}

/**
 * -1 where the page does not list it.
 * @param {string} name
 */
function findRow(name) {
  const names = caseNames();
  let low = 0;
  for (let high = names.length; low < high;) {
    const middle = (low + high) >> 1;
    [low, high] = names[middle] < name ? [middle + 1, high] : [low, middle];
  }
  return names[low] === name ? low : -1;
}

const FACETS = new Map(Object.entries(REPORT.table.facets));
const NO_COLUMN = { values: [""], runs: "" };

/** @param {string} key */
function facetColumn(key) {
  return unpack(FACETS.get(key) || NO_COLUMN);
}

/** @param {string} key */
function facetValues(key) {
  return (FACETS.get(key) || NO_COLUMN).values.slice(1).sort(NATURAL_ORDER.compare);
}

/** @param {number} device @param {string} key */
function resultColumn(device, key) {
  return unpack(REPORT.table.results[device][key]);
}

/** @param {Column} column @param {number} row */
function valueAt(column, row) {
  return column.values[column.cells[row]];
}

/** @param {number} device @param {string} key @param {number} row */
function resultAt(device, key, row) {
  return valueAt(resultColumn(device, key), row);
}

/** What a case did, whatever was expected of it. */
const OUTCOMES = ["absent", "passed", "failed", "skipped", "missing"];
const [ABSENT, PASSED, FAILED, SKIPPED, MISSING] = OUTCOMES.keys();

const outcomesOf = cached((/** @type {number} */ device) => {
  const { values, cells } = resultColumn(device, "raw");
  /** @type {Record<string, number>} */
  const others = { "": ABSENT, Pass: PASSED, Skip: SKIPPED, Missing: MISSING };
  const outcomes = values.map((status) => (status in others ? others[status] : FAILED));
  return new Uint8Array(ROWS).map((_, row) => outcomes[cells[row]]);
});

const OUTCOME_TONES = ["idle", "good", "bad", "idle", "warn"];

/** @param {string} word A status or a verdict. */
function toneOf(word) {
  if (["Pass", "passed"].includes(word)) {
    return "good";
  }
  if (["Fail", "Crash", "Timeout", "Flake", "failed", "no evidence"].includes(word)) {
    return "bad";
  }
  return ["Skip", "none"].includes(word) ? "idle" : "warn";
}

/** @param {{text: string, at: number}} reader */
function readDescription(reader) {
  let text = "";
  for (let left = readNumber(reader); left > 0; left--) {
    text += REPORT.descriptions.sentences[readNumber(reader)]
      .replace(/0/g, () => String(readNumber(reader)));
  }
  return text;
}

/** Where each row's description starts, as far as they have been read. */
const DESCRIPTION_STARTS = [0];

/** @param {number} row */
function descriptionOf(row) {
  const detailed = REPORT.details.map((own) => own[row]).find((own) => own && own.description);
  if (detailed || row >= REPORT.descriptions.count) {
    return detailed && detailed.description;
  }
  const known = Math.min(row, DESCRIPTION_STARTS.length - 1);
  const reader = { text: REPORT.descriptions.rows, at: DESCRIPTION_STARTS[known] };
  while (DESCRIPTION_STARTS.length <= row) {
    readDescription(reader);
    DESCRIPTION_STARTS.push(reader.at);
  }
  return readDescription(reader);
}

/** @param {Device} device */
function caseCount(device) {
  return Object.values(device.counts).reduce((sum, count) => sum + count, 0);
}

/** @param {Device} device */
function ranCount({ conformance }) {
  return conformance.kernels.ran + conformance.compiler_tests.ran;
}

/** @param {Device} device */
function failureCount({ conformance }) {
  return conformance.kernels.failed + conformance.compiler_tests.failed;
}

/** The slugs of the earlier run's devices that this run lacks. */
const LOST_DEVICES =
  [...new Set(DEVICES.flatMap(({ against }) => (against ? against.lost_devices : [])))];

/** @param {Device} device */
function deviceName(device) {
  return device.device.name || device.slug;
}

/** @param {Device} device */
function driverName({ device }) {
  return [device.driver_name, device.driver_version].filter(Boolean).join(" ");
}

/**
 * Short, and different for each device.
 * @param {number} index
 */
function shortName(index) {
  const plain = (/** @type {Device} */ device) =>
    [(device.device.driver_name && driverName(device)) || deviceName(device), device.label]
      .filter(Boolean).join(" · ");
  const name = plain(DEVICES[index]);
  return DEVICES.filter((device) => plain(device) === name).length > 1 ? DEVICES[index].slug : name;
}

/**
 * What stands for a device where there is no room for its name.
 * @param {number} index
 */
function deviceKey(index) {
  return h("span.key", index < 26 ? String.fromCharCode(65 + index) : String(index + 1));
}

/** @param {number} index */
function deviceTag(index) {
  return h("span.device-tag", DEVICES.length > 1 && deviceKey(index),
    h("span.label", shortName(index)));
}

/** @param {number[]} devices */
function legend(devices) {
  return DEVICES.length > 1 && h("p.tags.legend", devices.map(deviceTag));
}

function leftOutNotice() {
  const { total } = REPORT.table;
  return ROWS < total && notice("warn", `To stay small, this page lists ${number(ROWS)} of the ` +
    `${counted(total, "case")}, failures first, and its tables count only those. The verdicts, ` +
    "the totals and the groups cover them all, and so does each results.json.");
}
