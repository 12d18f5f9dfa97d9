// The first screen: the verdicts on each driver, and the failures in groups.

const MOST_GROUPS_SHOWN = 30;
const MOST_SHARED_SHOWN = 6;

/** @param {Device} device */
function caseCount(device) {
  return Object.values(device.counts).reduce((sum, count) => sum + count, 0);
}

/** @param {Device} device */
function failureCount(device) {
  return device.groups.reduce((sum, group) => sum + group.cases, 0);
}

function headline() {
  const several = DEVICES.length > 1;
  const failing = DEVICES.filter((device) => device.gate.verdict !== "passed");
  if (REPORT.gate === 2) {
    return "No case ran";
  }
  if (failing.length) {
    const share = failing.length < DEVICES.length ? `${failing.length} of` : "all";
    return several ? `The gate fails on ${share} ${DEVICES.length} drivers` : "The gate fails";
  }
  if (DEVICES.every((device) => device.conformance.verdict === "passed")) {
    return several ? `All ${DEVICES.length} drivers conform` : "The driver conforms";
  }
  return DEVICES.some(failureCount) ? "The gate passes, with known failures" : "The gate passes";
}

function runInBrief() {
  const [first] = DEVICES;
  const suites = new Set(DEVICES.map(({ suite, suite_version: version }) =>
    suite && `${suite}@${version}`));
  return [
    "int8 Vulkan compute kernels",
    !suites.has(null) && `suite ${[...suites].join(" and ")}`,
    counted(REPORT.table.total, "case"),
    first.seed !== 0 && `seed ${first.seed}`,
    first.started && first.started.slice(0, 10),
  ].filter(Boolean).join(" · ");
}

/** @param {string} label @param {Verdict} verdict */
function verdictBox(label, { verdict, reason }) {
  const tone = toneOf(verdict);
  return h(`div.verdict.${tone}`, h("span.caption", label),
    h("strong", sign(tone), verdict === "none" ? "No verdict" : capitalized(verdict)),
    h("p", reason));
}

/**
 * Both verdicts, and what the stronger of those that passed covers.
 * @param {Device} device
 */
function verdicts({ conformance, gate }) {
  const scope = conformance.scope || gate.scope;
  return h("div",
    h("div.verdicts", verdictBox("Conformance", conformance), verdictBox("Gate", gate)),
    scope && h("ul.scope.muted", scope.sentences.map((sentence) => h("li", sentence))));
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
function remarks(device) {
  return [device.problems.map((text) => notice("bad", text)),
    device.notes.map((text) => notice("warn", text))];
}

/** @param {Device} device @param {number} index */
function driverCard(device, index) {
  const api = device.device.api_version;
  return h("article.card.driver",
    h("header",
      h("h2", DEVICES.length > 1 && deviceKey(index), deviceName(device)),
      h("p.muted", [driverName(device), api && `Vulkan ${api}`].filter(Boolean).join(" · "),
        device.label && [" ", h("span.chip", device.label)])),
    verdicts(device),
    h("div", statusCounts(index), remarks(device)));
}

/** @typedef {{device: number, group: Group, id: number}} FoundGroup */

/** @param {Group} group */
function groupChips({ construct, possible_construct: possible, expected, shared }) {
  const facets = Object.entries(shared).filter(([key]) => key !== "construct" || !construct);
  return [construct && h("span.chip.strong", `construct: ${construct}`),
    possible && h("span.chip.strong", `possibly: ${possible}`),
    expected > 0 && badge("warn", `${number(expected)} expected`),
    facets.length <= MOST_SHARED_SHOWN &&
      facets.map(([key, value]) => h("span.chip", `${facetLabel(key)}: ${value}`))];
}

/** @param {FoundGroup[]} alike One group, or the same on several drivers. */
function groupCard(alike) {
  const [{ device, group, id }] = alike;
  const example = Object.values(REPORT.details[device]).find(({ name }) => name === group.example);
  const mismatch = example && example.mismatch;
  const several = alike.length > 1;
  return h("article.card.group",
    h("div.size", h("b", number(group.cases)),
      h("span", group.cases === 1 ? "case" : "cases", several && " on each")),
    h("div.story",
      h("h3", linkToCases(device, { group: id }, h("a", group.title))),
      h("p.tags", alike.map((each) =>
        linkToCases(each.device, { group: each.id }, h("a", deviceTag(each.device)))),
      groupChips(group)),
      h("ul", group.evidence.map((sentence) => h("li", sentence)),
        several && h("li", `${alike.length} drivers fail in the same way, so look first at ` +
          "what they share: the kernel, or a common compiler.")),
      h("p.example", "Example: ",
        linkToCase(device, group.example, h("a", caseName(group.example))))),
    mismatch && mismatch.map &&
      h("div.thumbnail", errorMap(mismatch), h("span.muted", "errors in the example")),
    commandLine("Shrink", commandFor(device, "shrink", group.example)));
}

/** Of all devices, the largest first. */
function rankedGroups() {
  const all = DEVICES
    .flatMap(({ groups }, device) => groups.map((group, i) => ({ device, group, id: i + 1 })))
    .sort((a, b) => b.group.cases - a.group.cases);
  const likeness = (/** @type {FoundGroup} */ { group }) =>
    [group.title, group.cases, group.expected, group.example].join();
  return bucketed(all, likeness).map(([, alike]) => alike);
}

function groupsSection() {
  const groups = rankedGroups();
  const failures = DEVICES.reduce((sum, device) => sum + failureCount(device), 0);
  return groups.length > 0 && section(
    `${counted(failures, "failure")} in ${counted(groups.length, "group")}`,
    "The failures of a group seem to share a cause, but that is evidence and not proof. Run its " +
      "Shrink command to get a small case and a reproducer.",
    groups.slice(0, MOST_GROUPS_SHOWN).map(groupCard),
    groups.length > MOST_GROUPS_SHOWN && h("p.muted",
      `results.json has ${counted(groups.length - MOST_GROUPS_SHOWN, "smaller group")} as well.`));
}

/** @param {Against} against */
function earlierRun(against) {
  const parts = [against.driver_version, against.label, against.started.slice(0, 10)];
  return against.source ? parts.filter(Boolean).join(" · ") || against.source
    : "it did not have this device";
}

function changesSection() {
  const compared = [...DEVICES.keys()].filter((index) => DEVICES[index].against);
  const added = DEVICES.some(({ against }) => against && against.added_failure > 0);
  const rows = compared.map((index) => {
    const against = /** @type {Against} */ (DEVICES[index].against);
    /** @type {(change: "regression" | "loss" | "slowdown" | "fix" | "added_failure") => Child} */
    const cell = (change) => against[change] === 0 ? h("span.muted", "0")
      : linkToCases(index, { result: change },
        h("a", badge(change === "fix" ? "good" : change === "added_failure" ? "warn" : "bad",
          number(against[change]))));
    const gone = against.vanished > 0 && h("details",
      h("summary", badge("bad", number(against.vanished))),
      h("pre", against.vanished_names.join("\n")));
    return [deviceTag(index), earlierRun(against), cell("regression"), cell("fix"), cell("loss"),
      gone || h("span.muted", "0"), REPORT.bench && cell("slowdown"),
      added && cell("added_failure")].filter(Boolean);
  });
  return rows.length > 0 && section("Against the earlier run", null, table(
    ["Driver", "Earlier run", "Regressions", "Fixes", "Lost to Skip or Missing",
      "No longer selected", REPORT.bench && "Slowdowns",
      added && "Failures among added cases"].filter(Boolean), rows));
}

function overviewView() {
  const all = [...DEVICES.keys()];
  const tone = ["good", "bad", "warn"][REPORT.gate];
  return [
    heading([h(`span.disc.${tone}`, sign(tone)), headline()], runInBrief()),
    h("div.drivers", DEVICES.map(driverCard)),
    changesSection(),
    groupsSection(),
    leftOutNotice(),
    matrixSection("By operation", null, all, ["op"], null),
    layoutByGroupClass(all),
  ];
}
