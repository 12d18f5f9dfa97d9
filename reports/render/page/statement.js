// The statement that is printed. It is for a reader who has never run qconform.

const MOST_GROUPS_PRINTED = 5;
const MOST_SKIPS_PRINTED = 6;

/**
 * @param {[number, string][]} lines Each with its number of cases.
 * @param {number} most
 * @param {number} total Of the cases.
 * @param {string} others
 */
function shortList(lines, most, total, others) {
  const shown = lines.slice(0, most);
  const rest = shown.reduce((left, [cases]) => left - cases, total);
  return total > 0 && [shown.map(([cases, text]) => h("div", `${counted(cases, "case")}: ${text}`)),
    rest > 0 && h("div", `${counted(rest, "case")}: ${others}`)];
}

/** @param {Device} device */
function opsTable({ coverage, compile_only: built }) {
  const outcomes = ["passed", "failed", "skipped", "missing"];
  const tested = Object.entries(coverage.facets.op || {})
    .sort(([a], [b]) => NATURAL_ORDER.compare(a, b));
  return h("table.ops",
    h("thead", h("tr", ["Operation", built ? "Built" : "Passed", "Failed", "Skipped", "No result"]
      .map((text) => h("th", text)))),
    h("tbody", tested.map(([op, counts]) =>
      h("tr", h("th", op), outcomes.map((outcome) => h("td", number(counts[outcome])))))));
}

/** @param {Device} device */
function untestedOps({ coverage, ops }) {
  const others = ops.filter((op) => !(op in (coverage.facets.op || {}))).sort();
  return others.length > 0 && h("p", `Not tested in this run: ${joined(others)}.`);
}

/** @param {Against} against */
function changesInWords(against) {
  const counts = [...CHANGE_COLUMNS.map(([change, title]) => [title, against[change]]),
    ["No longer selected", against.vanished]];
  return counts.filter(([, count]) => count)
    .map(([title, count]) => `${title}: ${number(Number(count))}.`).join(" ") || "None";
}

/** @param {Group} group */
function groupInWords(group) {
  return `${group.title} (${gateShare(group)}; cause ${checkInWords(group)})` +
    (group.message ? `. Message: ${group.message}` : "");
}

/** @param {Device} device */
function statementPart(device) {
  const { against, coverage, problems, caveats } = device;
  const groups = [...device.groups].sort((a, b) => Number(b.failing > 0) - Number(a.failing > 0));
  const scope = scopeSentences(device);
  const skipped = Object.values(coverage.facets.op || {})
    .reduce((sum, counts) => sum + counts.skipped, 0);
  return h("section", h("h2", deviceName(device)),
    verdicts(device),
    opsTable(device),
    scope.length ? h("div.scope", bullets(scope)) : untestedOps(device),
    definitions([
      ["Results", `${counted(caseCount(device), "case")}, of which ${number(ranCount(device))} ` +
        `${device.compile_only ? "were compiled" : "ran"} and ` +
        `${number(failureCount(device))} failed`],
      ["Failures", shortList(groups.map((group) => [group.cases, groupInWords(group)]),
        MOST_GROUPS_PRINTED, failureCount(device), "other failures")],
      ["Skipped", shortList(coverage.skips.map(({ cases, reason }) => [cases, reason]),
        MOST_SKIPS_PRINTED, skipped, "other reasons")],
      ["Compared with", device.earlier_run],
      ["Changes", against && changesInWords(against)],
      ["Reservations", problems.length + caveats.length > 0 &&
        [...problems, ...caveats].map((text) => h("div", text))],
      ...identityTerms(device), ...methodTerms(device),
      ["To repeat it", device.again && commandCode(device.again)]]));
}

function statement() {
  return [heading("Conformance statement", `qconform · ${runInBrief()}`),
    h("p.outcome", `${headline()}.`),
    lostDevicesNotice(),
    h("div.meanings", definitions(verdictTerms())),
    DEVICES.map(statementPart),
    h("footer", definitions([toleranceTerm()]),
      h("p", "qconform is an independent suite. This is not a Khronos conformance submission."))];
}
