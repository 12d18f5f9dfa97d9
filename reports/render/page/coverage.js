// What ran on each driver, and what did not.

const MOST_SKIP_REASONS_SHOWN = 50;

/**
 * The device's skips by kind and reason, the commonest first.
 * @param {number} device
 * @param {Scope} scope
 */
function skipRows(device, { rows, filters }) {
  const outcomes = outcomesOf(device);
  const cause = (/** @type {number} */ row) =>
    ["skip_kind", "reason"].map((key) => resultAt(device, key, row));
  const skipped = rows.filter((row) => outcomes[row] === SKIPPED);
  const shown = bucketed(skipped.filter((row) => cause(row).every(Boolean)),
    (row) => cause(row).join()).map(([, alike]) => alike)
    .sort((a, b) => b.length - a.length).slice(0, MOST_SKIP_REASONS_SHOWN);
  const rest = shown.reduce((left, alike) => left - alike.length, skipped.length);
  const listed = shown.map((alike) => {
    const [kind, reason] = cause(alike[0]);
    return [deviceTag(device), linkToCases(device,
      { ...filters, result: "skipped", skip_kind: kind, reason }, h("a", number(alike.length))),
    kind, reason];
  });
  return rest > 0 ? [...listed, [deviceTag(device), number(rest), "", "other reasons"]] : listed;
}

/** @param {Scope} scope */
function skipsSection(scope) {
  const rows = scope.devices.flatMap((device) => skipRows(device, scope));
  return section("Skips by reason",
    rows.length ? "A driver can conform with skips for a feature or a limit. Any other skip of a " +
      "case of standard makes the verdict incomplete." : "None of these cases was skipped.",
    rows.length > 0 && h("div.skips", table(["Driver", "Cases", "Kind", "Reason"], rows)));
}

/** @param {Scope} scope */
function weakSection({ devices, rows, filters }) {
  const counts = devices.flatMap((device) => {
    const count = rows.filter(resultTest(device, "weak")).length;
    return count ? [[deviceTag(device),
      linkToCases(device, { ...filters, result: "weak" }, h("a", number(count)))]] : [];
  });
  return section("Weak cases",
    "A case is weak if most of its outputs are saturated, constant or have two accepted answers, " +
      "although it is not meant to test that. It proves little when it passes." +
      `${counts.length ? "" : " None of these cases is known to be weak."}`,
    counts.length > 0 && table(["Driver", "Weak cases"], counts));
}

/** @param {Scope} scope */
function chosenMatrix(scope) {
  const choices = (/** @type {string} */ first) => [["", capitalized(facetLabel(first))],
    ...[...FACETS.keys()].sort().filter((key) => key !== first)
      .map((key) => [key, capitalized(facetLabel(key))])];
  const rowKey = param("rows") || "kernel";
  const columnKey = param("columns") || "input_layout";
  return section(`${capitalized(facetLabel(rowKey))} by ${facetLabel(columnKey)}`, null,
    h("div.controls", menu("Rows", "rows", choices("kernel")),
      menu("Columns", "columns", choices("input_layout"))),
    matrix(scope, [rowKey], columnKey) || h("p.muted", "None of these cases has both facets."));
}

function coverageView() {
  const devices = chosenDevices();
  const outcomes = devices.map(outcomesOf);
  const rows = rowsWhere([...facetTests(), (row) => outcomes.some((own) => own[row] !== ABSENT)]);
  const scope = { devices, rows, filters: Object.fromEntries(facetFilters()) };
  return [
    heading("Coverage", "What ran on each driver. Each count opens its cases, and an empty cell " +
      "has none. In a matrix, the arrow keys move from count to count."),
    h("div.controls", deviceMenu(), facetMenus()),
    h("div.tags", h("b", `${number(rows.length)} of ${counted(ROWS, "case")}`), filterChips(),
      [PASSED, FAILED, MISSING, SKIPPED].map((outcome) =>
        badge(OUTCOME_TONES[outcome], OUTCOMES[outcome]))),
    leftOutNotice(),
    devices.filter((device) => DEVICES[device].compile_only).map((device) => notice("warn",
      `${shortName(device)} executed nothing: a pass says that the case's pipelines were built.`)),
    chosenMatrix(scope),
    skipsSection(scope),
    matrixSection("Kernel by group class", null, scope, "kernel", "group_class"),
    matrixSection("Input layout by output layout", null, scope, "input_layout", "output_layout"),
    matrixSection("Shader constructs",
      "A probe tests one construct alone. Its form “plain” does the same work without it.",
      scope, ["construct", "form"], null),
    weakSection(scope),
  ];
}
