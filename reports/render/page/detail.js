// One case: what it is, what went wrong, and the commands that take it further.

/** @param {Mismatch} mismatch */
function mismatchFacts(mismatch) {
  const { wrong, elements, shape, tensor, stage, stages, op, first_offset: offset } = mismatch;
  return definitions([
    ["Wrong", wrong !== undefined && (elements
      ? `${number(wrong)} of ${counted(elements, "element")} (${percent(wrong / elements)})`
      : counted(wrong, "byte"))],
    ["Tensor", [tensor, shape && `${shape.join(" × ")} (n, c, h, w)`].filter(Boolean).join(", ")],
    ["First wrong stage", Number(stages) > 1 && `${stage} of ${stages}: ${op}`],
    ["First byte at offset", offset !== undefined && String(offset)],
  ]);
}

/**
 * results.json has enough digits of a float to tell which it is, but not all of them.
 * @param {number | string} stored
 * @param {boolean | undefined} floats
 */
function exactValue(stored, floats) {
  const value = Number(String(stored).replace("inf", "Infinity"));
  return floats ? Math.fround(value) : value;
}

/**
 * With the fewest digits that give this float and no other.
 * @param {number} value
 */
function floatInDigits(value) {
  const forms = [...Array(9).keys()].map((digits) => significant(value, digits + 1));
  return forms.find((form) => Math.fround(Number(form)) === value) || String(value);
}

/** @param {Mismatch} mismatch */
function firstMismatches({ first, floats }) {
  if (!first || !first.length) {
    return null;
  }
  const shown = floats ? floatInDigits : String;
  const rows = first.map((element) => {
    const [lo, hi, actual] = [element.lo, element.hi, element.actual]
      .map((stored) => exactValue(stored, floats));
    const nearest = actual > hi ? hi : lo;
    const off = actual - nearest;
    const size = floats ? significant(off) : String(off);
    const relative = Math.abs(off / nearest);
    return [element.at.join(", "), lo === hi ? shown(lo) : `${shown(lo)} to ${shown(hi)}`,
      h("b.bad", shown(actual)),
      Number.isFinite(off) ? `${off > 0 ? "+" : ""}${size}` : "not finite",
      ...(floats ? [Number.isFinite(relative) ? significant(relative, 3) : "not finite"] : [])];
  });
  return section("First mismatches",
    floats && "The errors are worked out from the exact floats, which have more digits than these.",
    h("div.numbers", table(
      ["At n, c, h, w", "Accepted", "Actual", "Off by", ...(floats ? ["Relative"] : [])], rows)));
}

/** @param {number} device @param {number} row @param {Details | undefined} details */
function resultCard(device, row, details) {
  const id = Number(resultAt(device, "group", row));
  const group = DEVICES[device].groups[id - 1];
  const { mismatch, proof, timing, phase, output, layer } = details || /** @type {Details} */ ({});
  const raw = resultAt(device, "raw", row);
  const patterns = (mismatch && mismatch.patterns) || [];
  return h("div.card.result",
    h("p.outcome", statusBadge(device, row),
      h("span", details ? details.reason : resultAt(device, "reason", row))),
    patterns.length > 0 && h("ul", patterns.map(({ text }) => h("li", text))),
    mismatch && mismatchFacts(mismatch),
    definitions([
      ["Group", group && [linkToCases(device, { group: id }, h("a", group.title)),
        ` (${counted(group.cases, "case")}, ${checkInWords(group)})`]],
      ["Pattern", !details && resultAt(device, "pattern", row)],
      ["What happened", raw !== resultAt(device, "status", row) && raw],
      ["Gate", resultAt(device, "gate", row) ? "This result fails the gate."
        : outcomesOf(device)[row] === FAILED && "This failure does not fail the gate."],
      ["Change", changeInWords(device, row)],
      ["Layer", layer],
      ["Kind of skip", resultAt(device, "skip_kind", row)],
      ["Kernel that ran", resultAt(device, "chosen_kernel", row)],
      ["Phase", phase],
      ["Expected outputs", proof && `${percent(proof.saturated)} saturated, ` +
        `${percent(proof.constant)} constant, ` +
        `${percent(proof.two_answers)} with two accepted answers`],
      ["Time of one run", timing &&
        [timingInWords(timing), " ", earlierTime(timingsOf(device).get(caseNames()[row]))]],
    ]),
    output && [h("h3", "The worker's last output"), h("pre", output)],
    group && !details && notice("warn", "To stay small, this page leaves out this failure's " +
      `details. They are in ${DEVICES[device].slug}/results.json; the rerun below shows them too.`),
    DEVICES[device].fault &&
      notice("warn", `The fault ${DEVICES[device].fault} was planted on purpose.`));
}

/** @param {number} device @param {number} row @param {Details | undefined} details */
function commandsSection(device, row, details) {
  const needed = details && details.needs_case;
  // A large page may not list that case, and any other text would need quotes.
  const before = needed && /^\w[\w.-]*$/.test(needed) ? needed : undefined;
  const outcome = outcomesOf(device)[row];
  const line = (/** @type {string} */ label, /** @type {string} */ verb) =>
    commandLine(label, commandFor(device, verb, row, before));
  const group = DEVICES[device].groups[Number(resultAt(device, "group", row)) - 1];
  const raw = resultAt(device, "raw", row);
  const flaky = raw === "Flake";
  const alone = !needed && !flaky && !(group && group.unsteady);
  // Otherwise there is no output to write.
  const dumps = alone && ["Pass", "Fail", "Missing"].includes(raw) && !DEVICES[device].compile_only;
  const shrinks = alone && outcome === FAILED;
  // Repeating one case does not show a fault that comes with every nth pipeline.
  const ofGroup = !needed && group && group.unsteady &&
    group.command !== commandFor(device, "run", row) && group.command;
  return section("Commands for this case",
    ["Run them in the folder in which the run was started.",
      needed && ` It fails only after ${needed}.`,
      flaky && " It fails only at times, so the rerun repeats it.",
      ofGroup && " If it passes, the group's command is more likely to show the fault.",
      !alone && " Dump and Shrink are left out: they run a case alone, where this one can pass.",
      dumps && " Dump writes the tensors for NumPy.",
      shrinks && " Shrink finds the smallest case that still fails, and writes a reproducer."],
    h("div.card.commands", line("Rerun", "run"), ofGroup && commandLine("Group", ofGroup),
      details && details.timing && line("Time", "bench"),
      dumps && line("Dump", "dump"), shrinks && line("Shrink", "shrink")));
}

/** @param {number} row */
function facetsSection(row) {
  const chips = [...FACETS.keys()].map((key) => {
    const value = valueAt(facetColumn(key), row);
    return value && linkTo({ view: "cases", [`f.${key}`]: value },
      h("a.chip", h("span.muted", `${facetLabel(key)} `), value));
  });
  return section("Facets", "Click one to list the cases that share it.", h("p.tags", chips));
}

/** @param {number} row */
function neighbours(row) {
  const rows = matchingRows();
  const place = rows.indexOf(row);
  const devices = chosenDevices();
  const step = (/** @type {number} */ by, /** @type {string} */ text) => {
    const next = rows[place + by];
    return having({ id: `case-${text.toLowerCase()}` }, stepButton(text, next !== undefined &&
      { case: caseNames()[next], on: DEVICES[tellingDevice(next, devices)].slug }));
  };
  const page = place >= PAGE_SIZE ? Math.floor(place / PAGE_SIZE) + 1 : null;
  const among = param("group") ? " in its group" : "";
  return h("nav.pager.spread",
    linkWith({ case: null, on: null, page },
      having({ "data-focus": `row-${row}` }, h("a", "← Cases"))),
    place >= 0 && h("span.tags", step(-1, "Previous"),
      h("span.muted.place", `${number(place + 1)} of ${number(rows.length)}${among}`),
      step(1, "Next")));
}

function detailView() {
  const row = findRow(param("case"));
  if (row < 0) {
    return [heading("No such case", ["This page does not list ", caseName(param("case")), "."]),
      leftOutNotice()];
  }
  const present = [...DEVICES.keys()].filter((index) => outcomesOf(index)[row] !== ABSENT);
  const asked = present.find((index) => DEVICES[index].slug === param("on"));
  const device = asked === undefined ? tellingDevice(row, present) : asked;
  /** @type {Details | undefined} */
  const details = REPORT.details[device][row];
  const description = descriptionOf(row) || (row >= REPORT.descriptions.count &&
    "To stay small, this page leaves out this case's description. It is in results.json.");
  const mismatch = details && details.mismatch;
  return [
    neighbours(row),
    heading(caseName(param("case")), description),
    having({ "aria-label": "Drivers" }, h("nav.switch", present.map((index) =>
      linkWith({ on: DEVICES[index].slug },
        having({ id: `on-${index}`, "aria-current": String(index === device) },
          h("a", deviceTag(index), statusBadge(index, row))))))),
    resultCard(device, row, details),
    mismatch && h("div.figures", mapFigure(mismatch), channelFigure(mismatch),
      histogramFigure(mismatch)),
    mismatch && firstMismatches(mismatch),
    commandsSection(device, row, details),
    facetsSection(row),
  ];
}
