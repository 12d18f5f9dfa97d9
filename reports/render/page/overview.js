// The first screen: the verdicts on each driver, and what changed since an earlier run.

function failingHeadline() {
  const failing = DEVICES.filter((device) => device.gate.verdict !== "passed").length;
  if (!DEVICES.some(ranCount)) {
    return REPORT.gate === 2 ? "No case ran" : "The gate fails: no case ran";
  }
  if (!failing) {
    return `The gate fails: ${counted(LOST_DEVICES.length, "driver")} of the earlier run ` +
      `${LOST_DEVICES.length === 1 ? "is" : "are"} missing`;
  }
  const share = failing < DEVICES.length ? `${failing} of ${DEVICES.length} drivers`
    : "every driver";
  return DEVICES.length > 1 ? `The gate fails on ${share}` : "The gate fails";
}

function headline() {
  const several = DEVICES.length > 1;
  if (REPORT.gate !== 0) {
    return failingHeadline();
  }
  if (!DEVICES.some(ranCount)) {
    return "This shard had nothing to run";
  }
  if (DEVICES.every((device) => device.conformance.verdict === "passed")) {
    const subject = DEVICES.some((device) => device.backend_library) ? "backend" : "driver";
    if (several && subject === "backend") {
      return "Conformance passes on every device";
    }
    return several ? "Every driver conforms" : `The ${subject} conforms`;
  }
  const passes = DEVICES[0].shard ? "The gate passes on this shard" : "The gate passes";
  if (!DEVICES.some(failureCount)) {
    return DEVICES.every((device) => device.compile_only)
      ? `${passes}: the pipelines were built, and nothing was executed` : passes;
  }
  return DEVICES.some((device) => device.against)
    ? `${passes}: there are failures, but no regression` : `${passes}, with known failures`;
}

/** @param {(device: Device) => string | null | false} wordsOf */
function distinct(wordsOf) {
  return [...new Set(DEVICES.map((device) => wordsOf(device) || ""))];
}

function runInBrief() {
  const suites = distinct(({ suite, suite_version: version }) => suite && `${suite}@${version}`);
  const dates = distinct(({ started }) => started && started.slice(0, 10)).filter(Boolean).sort();
  const [{ seed, shard }] = DEVICES;
  return [
    joined(distinct(({ backend, backend_library: library }) => (library && backend
      ? `int8 kernels of the backend ${backend.name}` : "int8 Vulkan compute kernels"))),
    !suites.includes("") && `suite ${joined(suites)}`,
    DEVICES.every((device) => device.compile_only) && "compiled only",
    shard && `shard ${shard.index} of ${shard.count}`,
    counted(REPORT.table.total, "case"),
    seed !== 0 && `seed ${seed}`,
    dates.length > 1 ? `${dates[0]} to ${dates[dates.length - 1]}` : dates[0],
  ].filter(Boolean).join(" · ");
}

/** @param {string} label @param {Verdict} verdict */
function verdictBox(label, { verdict, reason }) {
  const tone = toneOf(verdict);
  return h(`div.verdict.${tone}`, h("span.caption", label),
    h("strong", sign(tone), verdict === "none" ? "No verdict" : capitalized(verdict)),
    h("p", reason));
}

/** @param {Device} device */
function verdicts({ conformance, gate }) {
  return h("div.verdicts", verdictBox("Conformance", conformance), verdictBox("Gate", gate));
}

/**
 * What the stronger of the verdicts that passed covers. The first sentence names the ops.
 * @param {Device} device
 */
function scopeSentences({ conformance, gate }) {
  const scope = conformance.scope || gate.scope;
  return scope ? scope.sentences : [];
}

/** @param {string[]} sentences */
function bullets(sentences) {
  return h("ul", sentences.map((sentence) => h("li", sentence)));
}

/** @param {number} index */
function statusCounts(index) {
  const counts = Object.entries(DEVICES[index].counts).filter(([, count]) => count > 0);
  return h("div.counts",
    having({ "aria-hidden": "true" }, h("div.stack", counts.map(([status, count]) =>
      having({ style: `flex-grow: ${count}` }, h(`span.${toneOf(status)}`))))),
    h("p", counts.map(([status, count]) => linkToCases(index, { result: status },
      h(`a.count.${toneOf(status)}`, sign(toneOf(status)), h("b", number(count)), ` ${status}`)))));
}

/** @param {Device} device */
function remarks({ problems, caveats, notes }) {
  const others = notes.filter((text) => !caveats.includes(text));
  return [problems.map((text) => notice("bad", text)), caveats.map((text) => notice("warn", text)),
    others.length > 0 && h("details.notes", h("summary", counted(others.length, "note")),
      bullets(others))];
}

/** @param {Device} device @param {number} index */
function driverCard(device, index) {
  const api = device.device.api_version;
  const [covered, ...rest] = scopeSentences(device);
  return h("article.card.driver",
    h("header",
      h("h2", DEVICES.length > 1 && deviceKey(index), deviceName(device)),
      h("p.muted", [driverName(device), api && `Vulkan ${api}`].filter(Boolean).join(" · "),
        device.label && [" ", h("span.chip", device.label)])),
    verdicts(device),
    h("div", covered && h("details.scope", h("summary", covered), bullets(rest))),
    h("div", statusCounts(index), remarks(device)));
}

function lostDevicesNotice() {
  return LOST_DEVICES.length > 0 && notice("bad",
    `The earlier run has devices that this one lacks: ${joined(LOST_DEVICES)}. ` +
      "That fails the gate.");
}

/** @param {Against} against @param {Device["merged_shards"]} shards */
function droppedCases({ vanished, vanished_names: names, partial, unselected }, shards) {
  if (partial) {
    return h("span.muted", "counted when the shards are merged");
  }
  if (!vanished) {
    const known = unselected !== null || !shards || shards.present.length === shards.count;
    return h("span.muted", known ? "0" : "not known");
  }
  const rest = vanished - names.length;
  return h("details.dropped", h("summary", badge("bad", number(vanished))),
    names.length > 0 && h("pre", names.join("\n")),
    rest > 0 && h("p.reason", `${names.length ? `${number(rest)} more are` : "Their names are"} ` +
      "not recorded here: they are in the earlier run's results.csv, and not in this run's."));
}

/** @type {["regression" | "fix" | "loss" | "slowdown" | "added_failure", string, string][]} */
const CHANGE_COLUMNS = [
  ["regression", "Regressions", "bad"], ["fix", "Fixes", "good"],
  ["loss", "Lost to Skip or Missing", "bad"], ["slowdown", "Slowdowns", "bad"],
  ["added_failure", "Failures among added cases", "warn"],
];

function changesSection() {
  const columns = CHANGE_COLUMNS.filter(([change], i) => i < 3 ||
    (change === "slowdown" && REPORT.bench) ||
    DEVICES.some(({ against }) => against && against[change] > 0));
  const rows = DEVICES.flatMap(({ against, earlier_run: earlier, merged_shards: shards }, index) =>
    (against ? [[
      deviceTag(index),
      [h("p.earlier", earlier), against.notes.map((text) => h("p.reason", text))],
      ...columns.map(([change, , tone]) => (against[change] === 0 ? h("span.muted", "0")
        : linkToCases(index, { result: change }, h("a", badge(tone, number(against[change])))))),
      droppedCases(against, shards),
    ]] : []));
  return rows.length > 0 && section("Against the earlier run", null, h("div.changes", table(
    ["Driver", "Earlier run", ...columns.map(([, title]) => title), "No longer selected"], rows)));
}

function overviewView() {
  const scope = { devices: [...DEVICES.keys()], rows: rowsWhere([]), filters: {} };
  const tone = REPORT.gate ? "bad" : "good";
  return [
    heading([h(`span.disc.${tone}`, sign(tone)), headline()], runInBrief()),
    lostDevicesNotice(),
    h("div.drivers", DEVICES.map(driverCard)),
    changesSection(),
    groupsSection(),
    leftOutNotice(),
    matrixSection("By operation", null, scope, "op", null),
    matrixSection("Input layout by group class", null, scope, "input_layout", "group_class"),
  ];
}
