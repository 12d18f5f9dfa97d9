// The list of cases, with its search and filters.

const PAGE_SIZE = 100;
const CHANGES = ["regression", "fix", "loss", "slowdown", "added_failure"];

/** @typedef {(row: number) => boolean} RowTest */

/** @param {Column} column @param {string} value @returns {RowTest} */
function cellIs({ values, cells }, value) {
  const wanted = values.indexOf(value);
  return (row) => cells[row] === wanted;
}

/**
 * Whether the pieces stand in the text in this order.
 * @param {string} text
 * @param {string[]} pieces
 */
function holdsInOrder(text, pieces) {
  let at = 0;
  return pieces.every((piece) => {
    const found = text.indexOf(piece, at);
    at = found + piece.length;
    return found >= 0;
  });
}

/**
 * The tests on one device's results.
 * @param {number} device
 */
function resultTests(device) {
  const outcomes = outcomesOf(device);
  const result = param("result");
  /** @type {RowTest[]} */
  const tests = [(row) => outcomes[row] !== ABSENT];
  if (result === "failed") {
    tests.push((row) => outcomes[row] === FAILED);
  } else if (result === "differs") {
    const all = [...DEVICES.keys()].map(outcomesOf);
    tests.push((row) => all.some((other) => other[row] !== ABSENT && other[row] !== outcomes[row]));
  } else if (result === "weak") {
    tests.push(cellIs(resultColumn(device, "weak"), "yes"));
  } else if (result) {
    const key = CHANGES.includes(result) ? "change" : "status";
    tests.push(cellIs(resultColumn(device, key), result));
  }
  for (const key of ["group", "reason"].filter(param)) {
    tests.push(cellIs(resultColumn(device, key), param(key)));
  }
  return tests;
}

function facetFilters() {
  return [...route()].filter(([key]) => key.startsWith("f."));
}

function matchingRows() {
  const names = caseNames();
  const tests = facetFilters().map(([key, value]) => cellIs(facetColumn(key.slice(2)), value));
  const devices = chosenDevices().map(resultTests);
  tests.push((row) => devices.some((own) => own.every((test) => test(row))));
  for (const word of param("q").toLowerCase().split(/\s+/).filter(Boolean)) {
    const pieces = word.split("*");
    tests.push((row) => holdsInOrder(names[row], pieces));
  }
  const rows = [];
  for (let row = 0; row < ROWS; row++) {
    if (tests.every((test) => test(row))) {
      rows.push(row);
    }
  }
  return rows;
}

/** @param {number} device @param {number} row */
function statusBadge(device, row) {
  const status = resultAt(device, "status", row);
  return badge(toneOf(status), status);
}

/** @param {number} device @param {number} row */
function changeInWords(device, row) {
  const change = resultAt(device, "change", row);
  if (change === "added_failure") {
    return "added since the earlier run's suite version; does not fail the gate";
  }
  return change === "slowdown" ? change
    : change && `${change}, was ${resultAt(device, "before", row)}`;
}

/**
 * The device whose result is most worth a look.
 * @param {number} row
 * @param {number[]} devices
 */
function tellingDevice(row, devices) {
  const interest = [ABSENT, PASSED, SKIPPED, MISSING, FAILED];
  const rank = (/** @type {number} */ device) => interest.indexOf(outcomesOf(device)[row]);
  return devices.reduce((best, device) => (rank(device) > rank(best) ? device : best));
}

/** @param {number} row */
function caseRow(row) {
  const name = caseNames()[row];
  const telling = tellingDevice(row, chosenDevices());
  const open = (/** @type {number} */ device, /** @type {Child} */ content) =>
    linkWith({ case: name, on: DEVICES[device].slug }, h("a", content));
  const chosen = resultAt(telling, "chosen_kernel", row);
  const remark = resultAt(telling, "reason", row) || (chosen && `ran ${chosen}`);
  return [[open(telling, caseName(name)), remark && h("p.reason", remark)],
    ...DEVICES.map((_, device) => outcomesOf(device)[row] !== ABSENT && [
      having({ tabindex: "-1" }, open(device, statusBadge(device, row))),
      changeInWords(device, row) && h("p.reason", changeInWords(device, row))])];
}

/**
 * @param {number} page From 1.
 * @param {number} pages
 */
function pager(page, pages) {
  const turn = (/** @type {number} */ to, /** @type {string} */ text) => to >= 1 && to <= pages &&
    linkWith({ page: to }, having({ id: `page-${text.toLowerCase()}` }, h("a.button", text)));
  return pages > 1 && having({ "aria-label": "Pages" }, h("nav.pager", turn(page - 1, "Previous"),
    h("span.muted", `Page ${number(page)} of ${number(pages)}`), turn(page + 1, "Next")));
}

function activeFilters() {
  const [device] = chosenDevices();
  const group = DEVICES[device].groups[Number(param("group")) - 1];
  const filters = facetFilters()
    .map(([key, value]) => [key, `${facetLabel(key.slice(2))}: ${value}`]);
  if (param("group")) {
    filters.push(["group", group ? group.title : `group ${param("group")}`]);
  }
  if (param("reason")) {
    filters.push(["reason", param("reason")]);
  }
  return filters.map(([key, text]) => linkWith({ [key]: null, page: null },
    having({ "aria-label": `Remove the filter ${text}` }, h("a.chip.strong", `${text}  ×`))));
}

function caseList() {
  const rows = matchingRows();
  const pages = Math.ceil(rows.length / PAGE_SIZE);
  const page = Math.max(1, Math.min(Math.floor(Number(param("page"))) || 1, pages));
  const shown = rows.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  return [
    h("div.tags.found",
      having({ id: "found", role: "status" },
        h("b", `${number(rows.length)} of ${counted(ROWS, "case")}`)),
      activeFilters(),
      [...route().keys()].length > 1 && linkTo({ view: "cases" }, h("a", "Clear"))),
    rows.length > 0 && h("div.list",
      table(["Case", ...DEVICES.map((_, device) => deviceTag(device))], shown.map(caseRow))),
    pager(page, pages),
  ];
}

function resultChoices() {
  const statuses = [...new Set(DEVICES.flatMap((device) => Object.keys(device.counts)))]
    .filter((status) => DEVICES.some((device) => device.counts[status]));
  const compared = DEVICES.some((device) => device.against);
  return [["", "Any"], ["failed", "Any failure"], ...statuses.map((status) => [status]),
    ...(DEVICES.length > 1 ? [["differs", "Drivers differ"]] : []),
    ...(compared ? CHANGES.map((change) => [change, capitalized(facetLabel(change))]) : []),
    ["weak", "Weak"]];
}

/** @param {string} key */
function facetMenu(key) {
  return FACETS.has(key) && menu(capitalized(facetLabel(key)), `f.${key}`,
    [["", "Any"], ...facetValues(key).map((value) => [value])]);
}

function casesView() {
  const list = h("div", caseList());
  const search = /** @type {HTMLInputElement} */ (having({
    id: "search", type: "search", value: param("q"), placeholder: "conv 4w4c relu, or conv.*.g2",
    spellcheck: "false", autocapitalize: "off",
  }, h("input")));
  search.addEventListener("input", () => {
    history.replaceState(null, "", address({ q: search.value, page: null }, route()));
    list.replaceChildren();
    append(list, caseList());
  });
  const always = ["op", "kernel"];
  const others = [...FACETS.keys()].filter((key) => !always.includes(key)).sort();
  return [
    heading("Cases", null),
    h("div.controls", h("label.field.wide", h("span", "Search names"), search), deviceMenu(),
      menu("Result", "result", resultChoices()), always.map(facetMenu),
      menu("Another facet", "facet",
        [["", "None"], ...others.map((key) => [key, facetLabel(key)])]),
      others.includes(param("facet")) && facetMenu(param("facet"))),
    leftOutNotice(),
    list,
  ];
}
