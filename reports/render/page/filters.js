// The search and the filters that the URL holds: what they match, and their controls.

const CHANGES = ["regression", "fix", "loss", "slowdown", "added_failure"];

/** @type {Record<string, string>} */
const GLOB_CLASSES = { digit: "0-9", alpha: "a-z", lower: "a-z", alnum: "a-z0-9" };

/** @typedef {(row: number) => boolean} RowTest */

/** @param {string} token "?", a set in brackets, or a character. */
function globTokenPattern(token) {
  if (token.length === 1) {
    return token === "?" ? "." : token.replace(/\W/, "\\$&");
  }
  const members = token.slice(1, -1).replace(/^!/, "^")
    .replace(/\[:(\w+):\]/g, (_, name) => GLOB_CLASSES[name] || "");
  return `[${members}]`;
}

/**
 * As fnmatch has it, so the glob must match the whole name.
 * @param {string} glob
 */
function globPattern(glob) {
  const tokens = glob.match(/\[(?:\[:\w+:\]|[^\]])+\]|./g) || [];
  const [first, ...rest] = tokens.map((token) => (token === "*" ? "\n" : globTokenPattern(token)))
    .join("").split("\n");
  const last = rest.length ? `.*${rest.pop()}` : "";
  // A lookahead never backtracks, so many stars cost no more than one.
  const middle = rest.map((piece, i) => `(?=(.*?${piece}))(?:\\${i + 1})`).join("");
  try {
    return new RegExp(`^${first}${middle}${last}$`);
  } catch {
    // A range such as [9-0].
    return /$./;
  }
}

/** @param {string} word */
function isGlob(word) {
  return /[*?[]/.test(word);
}

/** Without a shell's quotes, and without what follows the name in a line of a CSV file. */
function searchWords() {
  return param("q").toLowerCase().replace(/['"\\]/g, "").split(/\s+/)
    .map((word) => word.split(",")[0]).filter(Boolean);
}

/**
 * A case must match one of the globs and whole names, as on the command line, and hold each of the
 * other words in its name or in `more`.
 * @param {string[]} words
 * @returns {(name: string, more?: string) => boolean}
 */
function searchTest(words) {
  const globs = words.filter(isGlob).map(globPattern);
  // Lines from another run's file may name cases that this run lacks.
  const lines = param("q").toLowerCase().replace(/['"]/g, "").match(/[^\s,]+(?=,\S)/g) || [];
  const names = new Set(words.filter((word) =>
    !isGlob(word) && (lines.includes(word) || findRow(word) >= 0)));
  const parts = words.filter((word) => !isGlob(word) && !names.has(word));
  return (name, more = "") =>
    (globs.length + names.size === 0 || names.has(name) || globs.some((glob) => glob.test(name))) &&
    parts.every((part) => name.includes(part) || more.includes(part));
}

/** @param {Column} column @param {string} value @returns {RowTest} */
function cellIs({ values, cells }, value) {
  const wanted = values.indexOf(value);
  return (row) => cells[row] === wanted;
}

/** @param {number} device @param {string} result @returns {RowTest} */
function resultTest(device, result) {
  const outcomes = outcomesOf(device);
  const outcome = OUTCOMES.indexOf(result);
  if (outcome > ABSENT) {
    return (row) => outcomes[row] === outcome;
  }
  if (result === "differs") {
    const all = [...DEVICES.keys()].map(outcomesOf);
    return (row) => all.some((other) => other[row] !== ABSENT && other[row] !== outcomes[row]);
  }
  if (result === "weak" || result === "gate") {
    const { cells } = resultColumn(device, result);
    return (row) => cells[row] > 0;
  }
  return cellIs(resultColumn(device, CHANGES.includes(result) ? "change" : "status"), result);
}

/** Filters on a column of one device's results. Links set them, and no menu does. */
const COLUMN_FILTERS = ["group", "reason", "skip_kind"];

/** @param {number} device */
function deviceTests(device) {
  const outcomes = outcomesOf(device);
  /** @type {RowTest[]} */
  const tests = [(row) => outcomes[row] !== ABSENT];
  if (param("result")) {
    tests.push(resultTest(device, param("result")));
  }
  for (const key of COLUMN_FILTERS.filter(param)) {
    tests.push(cellIs(resultColumn(device, key), param(key)));
  }
  return tests;
}

function facetFilters() {
  return [...route()].filter(([key]) => key.startsWith("f."));
}

/** @param {RowTest[]} tests */
function rowsWhere(tests) {
  const rows = [];
  for (let row = 0; row < ROWS; row++) {
    if (tests.every((test) => test(row))) {
      rows.push(row);
    }
  }
  return rows;
}

function facetTests() {
  return facetFilters().map(([key, value]) => cellIs(facetColumn(key.slice(2)), value));
}

/** @param {string[]} words @returns {RowTest} */
function nameTest(words) {
  const names = caseNames();
  const matches = searchTest(words);
  return (row) => matches(names[row]);
}

function matchingRows() {
  const devices = chosenDevices().map(deviceTests);
  return rowsWhere([...facetTests(),
    (row) => devices.some((own) => own.every((test) => test(row))), nameTest(searchWords())]);
}

/** @param {string} label @param {string} placeholder */
function searchField(label, placeholder) {
  const input = /** @type {HTMLInputElement} */ (having({
    id: "search", type: "search", value: param("q"), placeholder, spellcheck: "false",
    autocapitalize: "off",
  }, h("input")));
  input.addEventListener("input", () =>
    adjust(address({ q: input.value, page: null }, route()), input));
  return h("label.field.wide", h("span", label), input);
}

/** @param {string} key */
function facetMenu(key) {
  return FACETS.has(key) && menu(capitalized(facetLabel(key)), `f.${key}`,
    [["", "Any"], ...facetValues(key).map((value) => [value])]);
}

function facetMenus() {
  const always = ["op", "kernel"];
  const others = [...FACETS.keys()].filter((key) => !always.includes(key)).sort();
  return [always.map(facetMenu),
    menu("Another facet", "facet", [["", "None"], ...others.map((key) => [key, facetLabel(key)])]),
    others.includes(param("facet")) && facetMenu(param("facet"))];
}

/** Each filter that may have no menu on the screen, as its key and its text. */
function filtersInWords() {
  const group = DEVICES[chosenDevices()[0]].groups[Number(param("group")) - 1];
  return [
    ...facetFilters().map(([key, value]) => [key, `${facetLabel(key.slice(2))}: ${value}`]),
    ...COLUMN_FILTERS.filter(param).map((key) => [key,
      key === "group" && group ? `group: ${group.title}` : `${facetLabel(key)}: ${param(key)}`]),
  ];
}

function filterChips() {
  return filtersInWords().map(([key, text]) => linkWith({ [key]: null, page: null },
    having({ "aria-label": `Remove the filter ${text}` }, h("a.chip.strong", `${text}  ×`))));
}
