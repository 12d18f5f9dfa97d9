// The failure groups of all drivers, those that fail the gate first.

const MOST_GROUPS_SHOWN = 30;
const MOST_SHARED_SHOWN = 6;

/** @typedef {{device: number, group: Group, id: number}} FoundGroup */

/** @param {Group} group */
function gateShare({ failing, cases }) {
  if (failing && failing < cases) {
    return `${number(failing)} of them ${failing === 1 ? "fails" : "fail"} the gate`;
  }
  return failing ? "fails the gate" : "does not fail the gate";
}

/** @param {Group} group */
function checkInWords({ checked }) {
  return checked ? "checked by experiment" : "not checked";
}

/** @param {Group} group */
function groupChips(group) {
  const { construct, possible_construct: possible, expected, shared, checked, unsteady } = group;
  // Beside a checked rule or an unsteady fault, shared facets would blame what is only chance.
  const facets = checked || unsteady ? []
    : Object.entries(shared).filter(([key]) => key !== "construct" || !construct);
  return [h(checked ? "span.check.chip.strong" : "span.check.badge.warn", checkInWords(group)),
    construct && h("span.chip.strong", `construct: ${construct}`),
    possible && h("span.chip.strong", `possibly: ${possible}`),
    expected > 0 && badge("warn", `${number(expected)} expected`),
    facets.length <= MOST_SHARED_SHOWN &&
      facets.map(([key, value]) => h("span.chip", `${facetLabel(key)}: ${value}`))];
}

/** @param {FoundGroup[]} alike One group, or the same on several drivers. */
function groupCard(alike) {
  const [{ device, group, id }] = alike;
  const example = REPORT.details[device][findRow(group.example)];
  const mismatch = example && example.mismatch;
  const several = alike.length > 1;
  const mark = group.failing
    ? linkToCases(device, { group: id, result: "gate" }, h("a", badge("bad", gateShare(group))))
    : badge("idle", gateShare(group));
  return h(`article.card.group.${group.failing ? "failing" : "excused"}`,
    h("div.size", h("b", number(group.cases)),
      h("span", group.cases === 1 ? "case" : "cases", several && " on each")),
    h("div.story",
      h("h3", linkToCases(device, { group: id }, h("a", group.title))),
      h("p.tags", h("span.gate", mark), alike.map((each) =>
        linkToCases(each.device, { group: each.id }, h("a", deviceTag(each.device)))),
      groupChips(group)),
      group.message && h("pre", h("span.muted", "Message: "), group.message),
      h("ul", group.evidence.map((sentence) => h("li", sentence)),
        several && h("li", `${alike.length} drivers fail in the same way, so look first at ` +
          "what they share: the kernel, or a common compiler.")),
      h("p.example", several ? `Example on ${shortName(device)}: ` : "Example: ",
        linkToCase(device, group.example, h("a", caseName(group.example)),
          { device: DEVICES[device].slug, group: id })),
      group.smallest && h("p.example", "Smallest seen to fail: ", caseName(group.smallest))),
    mismatch && mismatch.map &&
      h("div.thumbnail", errorMap(mismatch), h("span.muted", "errors in the example")),
    commandLine(group.verb === "run" ? "Rerun" : capitalized(group.verb), group.command));
}

/** @param {FoundGroup} a @param {FoundGroup} b */
function byGateAndRank(a, b) {
  return Number(b.group.failing > 0) - Number(a.group.failing > 0) || a.id - b.id ||
    b.group.cases - a.group.cases;
}

function rankedGroups() {
  const all = DEVICES
    .flatMap(({ groups }, device) => groups.map((group, i) => ({ device, group, id: i + 1 })))
    .sort(byGateAndRank);
  const likeness = (/** @type {FoundGroup} */ { group }) => JSON.stringify([group.title,
    group.cases, group.expected, group.failing, group.example, group.message, group.evidence]);
  return bucketed(all, likeness).map(([, alike]) => alike);
}

function groupsSection() {
  const groups = rankedGroups();
  const failures = DEVICES.reduce((sum, device) => sum + failureCount(device), 0);
  const rest = groups.slice(MOST_GROUPS_SHOWN);
  const failing = rest.filter(([{ group }]) => group.failing).length;
  const unchecked = groups.flat().find(({ group }) => !group.checked);
  return groups.length > 0 && section(
    `${counted(failures, "failure")} in ${counted(groups.length, "group")}`,
    [unchecked && "A title that is not checked may name the wrong cause: Explain tests it by " +
      "experiment, and rewrites this report. ",
    "Run the commands in the folder in which the run was started."],
    unchecked && h("div.card.commands",
      commandLine("Explain", explainCommand(DEVICES[unchecked.device]))),
    groups.slice(0, MOST_GROUPS_SHOWN).map(groupCard),
    rest.length > 0 && h("details.more",
      h("summary", counted(rest.length, "more group"),
        failing > 0 && `, ${number(failing)} of them with cases that fail the gate`),
      rest.map(groupCard)));
}
