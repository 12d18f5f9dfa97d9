// A matrix of one facet by another, with the drivers side by side in each column.

const MOST_MATRIX_CELLS = 6000;

/**
 * The cases that a matrix counts, and the filters that select just those.
 * @typedef {{devices: number[], rows: number[], filters: Params}} Scope
 */

/**
 * Counts each outcome for every row label, column label and device.
 * @param {Scope} scope
 * @param {string[]} rowKeys One or two.
 * @param {string | null} columnKey
 */
function tally({ devices, rows }, rowKeys, columnKey) {
  const sides = rowKeys.map(facetColumn);
  const [major, minor] = [sides[0], sides[sides.length - 1]];
  const across = facetColumn(columnKey || "");
  const outcomes = devices.map(outcomesOf);
  const width = devices.length * OUTCOMES.length;
  /** @type {Map<number, {labels: string[], counts: Uint32Array}>} */
  const lines = new Map();
  const used = new Uint8Array(across.values.length);
  for (const row of rows) {
    const column = across.cells[row];
    if (!major.cells[row] || !minor.cells[row] || (columnKey && !column)) {
      continue;
    }
    const id = major.cells[row] * minor.values.length + minor.cells[row];
    let line = lines.get(id);
    if (!line) {
      const labels = sides.map((side) => valueAt(side, row));
      lines.set(id, line = { labels, counts: new Uint32Array(across.values.length * width) });
    }
    used[column] = 1;
    for (let i = 0; i < devices.length; i++) {
      line.counts[column * width + i * OUTCOMES.length + outcomes[i][row]]++;
    }
  }
  return {
    lines: [...lines.values()].sort((a, b) =>
      NATURAL_ORDER.compare(a.labels.join(" "), b.labels.join(" "))),
    columns: across.values.map((label, column) => ({ label, start: column * width }))
      .filter((_, column) => used[column]).sort((a, b) => NATURAL_ORDER.compare(a.label, b.label)),
  };
}

/**
 * A count for each outcome, which opens just the cases that it counts.
 * @param {number} device
 * @param {Uint32Array} counts
 * @param {Params} filters
 */
function matrixCell(device, counts, filters) {
  const where = `${Object.values(filters).join(", ")} on ${shortName(device)}`;
  return h("div.parts", [FAILED, MISSING, PASSED, SKIPPED].map((outcome) => {
    const title = `${where}: ${number(counts[outcome])} ${OUTCOMES[outcome]}`;
    const tone = OUTCOME_TONES[outcome];
    return counts[outcome] > 0 && linkToCases(device, { ...filters, result: OUTCOMES[outcome] },
      having({ title, "aria-label": title, tabindex: "-1" },
        h(`a.cell.${tone}`, sign(tone), number(counts[outcome]))));
  }));
}

/**
 * The nearest count in the row above or below, or in the next row that has any.
 * @param {HTMLElement} cell
 * @param {number} step
 */
function cellInNextRow(cell, step) {
  const column = (/** @type {Element} */ each) =>
    /** @type {HTMLTableCellElement} */ (each.closest("td")).cellIndex;
  const rows = findAll("tr", /** @type {Element} */ (cell.closest("tbody")));
  const distance = (/** @type {Element} */ each) => Math.abs(column(each) - column(cell));
  for (let at = rows.findIndex((row) => row.contains(cell)) + step; rows[at]; at += step) {
    const [nearest] = findAll(".cell", rows[at]).sort((a, b) => distance(a) - distance(b));
    if (nearest) {
      return nearest;
    }
  }
  return cell;
}

/**
 * Tab stops once in a matrix, and the arrow keys move within it.
 * @param {HTMLElement} body
 */
function withArrowKeys(body) {
  const cells = findAll(".cell", body);
  let stop = cells[0];
  const stopAt = (/** @type {HTMLElement} */ cell) => {
    stop.tabIndex = -1;
    (stop = cell).tabIndex = 0;
  };
  if (stop) {
    stopAt(stop);
  }
  body.addEventListener("focusin", (event) => stopAt(/** @type {HTMLElement} */ (event.target)));
  body.addEventListener("keydown", (event) => {
    const row = findAll(".cell", /** @type {Element} */ (stop.closest("tr")));
    /** @type {Record<string, () => HTMLElement | undefined>} */
    const moves = {
      ArrowLeft: () => cells[cells.indexOf(stop) - 1],
      ArrowRight: () => cells[cells.indexOf(stop) + 1],
      ArrowUp: () => cellInNextRow(stop, -1),
      ArrowDown: () => cellInNextRow(stop, 1),
      Home: () => row[0],
      End: () => row[row.length - 1],
    };
    // With Alt, an arrow is the browser's Back or Forward.
    if (event.key in moves && !event.altKey && !event.metaKey) {
      event.preventDefault();
      (moves[event.key]() || stop).focus({ preventScroll: true });
      stop.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
  });
  return body;
}

/**
 * @param {string} corner
 * @param {number[]} devices
 * @param {string[] | null} labels Of the columns.
 */
function matrixHead(corner, devices, labels) {
  const named = having({ scope: "col" }, h("th", corner));
  if (!labels) {
    return h("thead", h("tr", named, devices.map((device) => h("th.start", deviceTag(device)))));
  }
  return h("thead",
    h("tr", named, labels.map((label) =>
      having({ scope: "colgroup", colspan: String(devices.length) }, h("th.start", label)))),
    devices.length > 1 && h("tr", h("td"), labels.map(() => devices.map((device, i) =>
      having({ title: shortName(device) }, h(i ? "th" : "th.start", deviceKey(device)))))));
}

/**
 * Each op has rows of its own, so that one op's passes never stand for another's.
 * @param {Scope} scope
 * @param {string[]} keys The facet of the rows, or two of them.
 * @param {string | null} columnKey
 */
function matrix(scope, keys, columnKey) {
  const { devices } = scope;
  const rowKeys = keys.length > 1 || [keys[0], columnKey].includes("op") ? keys : ["op", ...keys];
  const { lines, columns } = tally(scope, rowKeys, columnKey);
  if (!lines.length) {
    return null;
  }
  if (lines.length * columns.length * devices.length > MOST_MATRIX_CELLS) {
    return notice("warn", "This matrix is too large to draw. Choose one driver or one op.");
  }
  const body = lines.map(({ labels, counts }) => h("tr",
    having({ scope: "row" }, h("th", h("div",
      labels.length > 1 && h("span.muted", `${labels[0]} `), labels[labels.length - 1]))),
    columns.map(({ label, start }) => devices.map((device, i) => {
      const filters = { ...scope.filters,
        ...Object.fromEntries(rowKeys.map((key, k) => [`f.${key}`, labels[k]])),
        ...(columnKey ? { [`f.${columnKey}`]: label } : {}) };
      const at = start + i * OUTCOMES.length;
      return h(i && columnKey ? "td" : "td.start",
        matrixCell(device, counts.subarray(at, at + OUTCOMES.length), filters));
    }))));
  const corner = capitalized(rowKeys.map(facetLabel).join(", "));
  return [devices.length > 1 && h(columnKey ? "div" : "div.on-phone", legend(devices)),
    scrolling(h(columnKey ? "table.matrix" : "table.matrix.even",
      matrixHead(corner, devices, columnKey ? columns.map(({ label }) => label) : null),
      withArrowKeys(h("tbody", body))))];
}

/**
 * @param {string} title
 * @param {Child} lead
 * @param {Scope} scope
 * @param {string | string[]} rowKeys
 * @param {string | null} columnKey
 */
function matrixSection(title, lead, scope, rowKeys, columnKey) {
  const drawn = matrix(scope, [rowKeys].flat(), columnKey);
  return drawn && section(title, lead, drawn);
}
