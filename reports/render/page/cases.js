// The list of cases.

const PAGE_SIZE = 100;

/** @param {number} device @param {number} row */
function statusBadge(device, row) {
  const status = resultAt(device, "status", row);
  return badge(toneOf(status), status);
}

/** @param {number} device @param {number} row */
function changeInWords(device, row) {
  const change = resultAt(device, "change", row);
  const before = resultAt(device, "before", row);
  if (change === "added_failure") {
    return "added since the earlier run's suite version; does not fail the gate";
  }
  if (!change || change === "slowdown") {
    return change;
  }
  return `${change}, ${before === "absent" ? "not in the earlier run" : `was ${before}`}`;
}

/**
 * The device whose result is most worth a look.
 * @param {number} row
 * @param {number[]} devices
 */
function tellingDevice(row, devices) {
  const interest = [ABSENT, PASSED, SKIPPED, MISSING, FAILED];
  const rank = (/** @type {number} */ device) => interest.indexOf(outcomesOf(device)[row]) +
    (resultAt(device, "gate", row) ? interest.length : 0);
  return devices.reduce((best, device) => (rank(device) > rank(best) ? device : best));
}

/** @param {number} device @param {number} row */
function resultCell(device, row) {
  if (outcomesOf(device)[row] === ABSENT) {
    return h("span.muted", "not selected");
  }
  const chosen = resultAt(device, "chosen_kernel", row);
  const remarks = [changeInWords(device, row), resultAt(device, "reason", row),
    chosen && `ran ${chosen}`];
  return [linkWith({ case: caseNames()[row], on: DEVICES[device].slug },
    having({ tabindex: "-1" }, h("a", statusBadge(device, row)))),
  remarks.map((text) => text && h("p.reason", text))];
}

/** @param {number} row */
function caseRow(row) {
  const name = caseNames()[row];
  return [linkWith({ case: name, on: DEVICES[tellingDevice(row, chosenDevices())].slug },
    having({ id: `row-${row}` }, h("a", caseName(name)))),
  ...DEVICES.map((_, device) => resultCell(device, row))];
}

/**
 * At the end of a list it stays, without a link, so that the focus has somewhere to stay too.
 * @param {string} text
 * @param {Params | false} params
 */
function stepButton(text, params) {
  return params ? linkWith(params, h("a.button", text))
    : having({ role: "link", "aria-disabled": "true", tabindex: "-1" }, h("span.button", text));
}

/**
 * A new page is read from its top, so the focus always goes to the pager there.
 * @param {number} page From 1.
 * @param {number} pages
 * @param {"id" | "data-focus"} attribute
 */
function pager(page, pages, attribute) {
  const turn = (/** @type {number} */ to, /** @type {string} */ text) => having(
    { [attribute]: `page-${text.toLowerCase()}` },
    stepButton(text, to >= 1 && to <= pages && { page: to }));
  return pages > 1 && having({ "aria-label": "Pages" }, h("nav.pager", turn(page - 1, "Previous"),
    h("span.muted", `Page ${number(page)} of ${number(pages)}`), turn(page + 1, "Next")));
}

/** Why nothing is listed, and a search that lists something. */
function emptyListHint() {
  const words = searchWords();
  const count = (/** @type {string[]} */ some) => rowsWhere([nameTest(some)]).length;
  if (!words.length) {
    return "No case meets all of these filters.";
  }
  if (count(words)) {
    return ["The filters hide every case that the search matches. ",
      linkTo({ view: "cases", q: param("q") },
        h("a", `Show the ${counted(count(words), "case")} without filters`))];
  }
  const loose = words.map((word) => (isGlob(word) ? `*${word}*`.replace(/\*+/g, "*") : word));
  if (count(loose)) {
    return ["A glob has to match the whole name, as on the command line. ",
      linkTo({ view: "cases", q: loose.join(" ") }, h("a", `Search for ${loose.join(" ")}`))];
  }
  return "No case of this run matches. A search takes parts of a name, globs with * ? and [ ], " +
    "whole names, and lines of failures.csv.";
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
      filterChips(),
      [...route().keys()].length > 1 && linkTo({ view: "cases" }, h("a", "Clear")),
      pager(page, pages, "id")),
    rows.length > 0 ? having({ style: `--drivers: ${DEVICES.length}` }, h("div.list",
      table(["Case", ...DEVICES.map((_, device) => deviceTag(device))], shown.map(caseRow))))
      : h("p.card.empty", emptyListHint()),
    pager(page, pages, "data-focus"),
  ];
}

function resultChoices() {
  const statuses = [...new Set(DEVICES.flatMap((device) => Object.keys(device.counts)))]
    .filter((status) => DEVICES.some((device) => device.counts[status]));
  const compared = DEVICES.some((device) => device.against);
  return [["", "Any"], ["gate", "Fails the gate"], ["failed", "Any failure"],
    ["passed", "Any pass"], ["skipped", "Any skip"], ["missing", "No result"],
    ...statuses.map((status) => [status]),
    ...(DEVICES.length > 1 ? [["differs", "Drivers differ"]] : []),
    ...(compared ? CHANGES.map((change) => [change, capitalized(facetLabel(change))]) : []),
    ["weak", "Weak"]];
}

function casesView() {
  return [
    heading("Cases", null),
    h("div.controls", searchField("Search names", "conv relu, 'conv.*.g2*', or name,Fail"),
      deviceMenu(), menu("Result", "result", resultChoices()), facetMenus()),
    leftOutNotice(),
    caseList(),
  ];
}
