// Matrices of one facet by another, with the drivers side by side in each column.

const MOST_MATRIX_CELLS = 6000;
/** In a wider matrix, cells round their counts and leave their totals to the tooltip. */
const MOST_ROOMY_COLUMNS = 9;
const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact" });

/**
 * Counts each outcome for every row label, column label and device.
 * @param {number[]} devices
 * @param {string[]} rowKeys One or two.
 * @param {string | null} columnKey
 */
function tally(devices, rowKeys, columnKey) {
  const sides = rowKeys.map(facetColumn);
  const [major, minor] = [sides[0], sides[sides.length - 1]];
  const across = facetColumn(columnKey || "");
  const outcomes = devices.map(outcomesOf);
  const width = devices.length * OUTCOMES.length;
  /** @type {Map<number, {labels: string[], counts: Uint32Array}>} */
  const lines = new Map();
  const used = new Uint8Array(across.values.length);
  for (let row = 0; row < ROWS; row++) {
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

/** @param {Uint32Array} counts By outcome. */
function countsInWords(counts) {
  return [PASSED, FAILED, SKIPPED, MISSING].filter((outcome) => counts[outcome])
    .map((outcome) => `${number(counts[outcome])} ${OUTCOMES[outcome]}`).join(", ");
}

/**
 * @param {number} device
 * @param {Uint32Array} counts
 * @param {Params} filters
 * @param {boolean} roomy
 */
function matrixCell(device, counts, filters, roomy) {
  const shown = [FAILED, MISSING, PASSED, SKIPPED].find((outcome) => counts[outcome]);
  if (!shown) {
    return null;
  }
  const tone = ["", "good", "bad", "idle", "warn"][shown];
  const total = counts.reduce((sum, count) => sum + count) - counts[ABSENT];
  const title = `${Object.values(filters).join(", ")} on ${shortName(device)}: ` +
    countsInWords(counts);
  const result = { [FAILED]: "failed", [MISSING]: "Missing" }[shown] || null;
  return linkToCases(device, { ...filters, result },
    having({ title, "aria-label": title }, h(`a.cell.${tone}`, sign(tone),
      roomy ? number(counts[shown]) : COMPACT.format(counts[shown]),
      roomy && counts[shown] < total && h("small", `/${number(total)}`))));
}

/** @param {number[]} devices @param {string[]} rowKeys @param {string | null} columnKey */
function matrix(devices, rowKeys, columnKey) {
  const { lines, columns } = tally(devices, rowKeys, columnKey);
  if (!lines.length) {
    return null;
  }
  if (lines.length * columns.length * devices.length > MOST_MATRIX_CELLS) {
    return notice("warn", "This matrix is too large to draw. Choose one driver, or other facets.");
  }
  const roomy = columns.length * devices.length <= MOST_ROOMY_COLUMNS;
  const corner = capitalized(facetLabel(rowKeys[rowKeys.length - 1]));
  const named = having({ scope: "col" }, h("th", corner));
  const head = !columnKey
    ? h("tr", named, devices.map((device) => h("th.start", deviceTag(device))))
    : [h("tr", named, columns.map(({ label }) =>
      having({ scope: "colgroup", colspan: String(devices.length) }, h("th.start", label)))),
    devices.length > 1 && h("tr", h("td"), columns.map(() =>
      devices.map((device, i) => h(i ? "th" : "th.start", deviceKey(device)))))];
  const body = lines.map(({ labels, counts }) => h("tr",
    having({ scope: "row" }, h("th", labels.length > 1 && labels[0] !== labels[1] &&
      h("span.muted", `${labels[0]} `), labels[labels.length - 1])),
    columns.map(({ label, start }) => devices.map((device, i) => {
      const filters = Object.fromEntries(rowKeys.map((key, k) => [`f.${key}`, labels[k]]));
      const at = start + i * OUTCOMES.length;
      return h(i && columnKey ? "td" : "td.start",
        matrixCell(device, counts.subarray(at, at + OUTCOMES.length),
          columnKey ? { ...filters, [`f.${columnKey}`]: label } : filters, roomy));
    }))));
  return scrolling(h(columnKey ? "table.matrix" : "table.matrix.even",
    h("thead", head), h("tbody", body)));
}

/**
 * @param {string} title
 * @param {Child} lead
 * @param {number[]} devices
 * @param {string[]} rowKeys
 * @param {string | null} columnKey
 */
function matrixSection(title, lead, devices, rowKeys, columnKey) {
  const drawn = matrix(devices, rowKeys, columnKey);
  return drawn && section(title, lead, drawn);
}

/** @param {number[]} devices */
function layoutByGroupClass(devices) {
  return matrixSection("Input layout by group class", devices.length > 1 && legend(devices),
    devices, ["input_layout"], "group_class");
}

/** @param {number[]} devices */
function legend(devices) {
  return h("span.tags", devices.map(deviceTag));
}

/** @param {number[]} devices */
function skipsSection(devices) {
  const rows = devices.flatMap((device) => {
    const { counts, coverage } = DEVICES[device];
    const rest = coverage.skips.reduce((left, skip) => left - skip.cases, counts.Skip);
    const listed = coverage.skips.map(({ kind, reason, cases }) => [deviceTag(device),
      linkToCases(device, { result: "Skip", reason }, h("a", number(cases))), kind, reason]);
    return rest > 0 ? [...listed, [deviceTag(device), number(rest), "", "other reasons"]] : listed;
  });
  return section("Skips by reason",
    rows.length ? "A driver can conform with skips for a feature or a limit. Any " +
      "other skip of a case of standard makes the verdict incomplete." : "No case was skipped.",
    rows.length > 0 && table(["Driver", "Cases", "Kind", "Reason"], rows));
}

/** @param {number[]} devices */
function weakSection(devices) {
  const weak = devices.filter((device) => DEVICES[device].coverage.weak);
  return section("Weak cases",
    "A case is weak if most of its outputs are saturated, constant or have two accepted answers, " +
      "although it is not meant to test that. It proves little when it passes." +
      `${weak.length ? "" : " No case that ran is weak."}`,
    weak.length > 0 && table(["Driver", "Weak cases"], weak.map((device) => [deviceTag(device),
      linkToCases(device, { result: "weak" }, h("a", number(DEVICES[device].coverage.weak)))])));
}

/** @param {number[]} devices */
function chosenMatrix(devices) {
  const presets = [
    ["input_layout", "Input layout"], ["output_layout", "Output layout"],
    ["group_class", "Group class"]];
  const others = [...FACETS.keys()].sort().map((key) => [key, capitalized(facetLabel(key))]);
  const columns = [...presets, ...others.filter(([key]) => !presets.some(([own]) => own === key))];
  const rowKey = param("rows") || "kernel";
  const columnKey = param("columns") || "input_layout";
  return section(`${capitalized(facetLabel(rowKey))} by ${facetLabel(columnKey)}`, null,
    h("div.controls",
      menu("Rows", "rows", [["", "Kernel"], ...others.filter(([key]) => key !== "kernel")]),
      menu("Columns", "columns", columns)),
    matrix(devices, rowKey === "kernel" ? ["op", "kernel"] : [rowKey], columnKey) ||
      h("p.muted", "No case has both of these facets."));
}

/**
 * Each construct beside its twin.
 * @param {number[]} devices
 */
function constructsSection(devices) {
  return matrixSection("Shader constructs",
    "A probe tests one construct alone. Its form “plain” does the same work without it.",
    devices, ["construct", "form"], null);
}

function coverageView() {
  const devices = chosenDevices();
  const samples = [["good", "passed"], ["bad", "failed"], ["warn", "missing"], ["idle", "skipped"]];
  return [
    heading("Coverage", "What ran on each driver. A cell with failures shows how many. " +
      "Click a cell to list its cases."),
    h("div.controls", deviceMenu(),
      h("span.tags", samples.map(([tone, word]) => badge(tone, word))),
      devices.length > 1 && legend(devices)),
    leftOutNotice(),
    skipsSection(devices),
    chosenMatrix(devices),
    matrixSection("Kernel by group class", null, devices, ["op", "kernel"], "group_class"),
    layoutByGroupClass(devices),
    constructsSection(devices),
    weakSection(devices),
  ];
}
