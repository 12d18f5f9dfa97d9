"""Every count and value on the page, against results.json, bench.json and `dump`."""

import collections
import math
import re
import urllib.parse

import numpy

import page_runs
import pages
import saved

SIGNS = {"✓": "passed", "✕": "failed", "–": "skipped", "!": "missing"}
UNITS = {"µs": 1e-6, "ms": 1e-3, "s": 1}

# Each count of each matrix, with the headings above it and beside it.
READ_MATRICES = """return [...document.querySelectorAll("main .matrix")].map((table) => {
    const [top, keys] = table.tHead.rows;
    const above = (row, cell) => [...row.cells]
        .findLast((each) => each.offsetLeft < cell.offsetLeft + cell.offsetWidth / 2);
    return {
      title: table.closest("section").querySelector("h2").innerText,
      corner: top.cells[0].innerText,
      counts: [...table.querySelectorAll(".cell")].map((link) => {
        const cell = link.closest("td");
        return {row: cell.parentElement.cells[0].innerText, text: link.textContent, href: link.hash,
                column: keys ? above(top, cell).innerText : null,
                key: above(keys || top, cell).querySelector(".key").innerText};
      })};
})"""

# Follows each link, and reads what a selector finds there, on all pages.
READ_BEHIND_LINKS = """const [hashes, selector] = arguments;
    const link = document.body.appendChild(document.createElement("a"));
    return hashes.map((hash) => {
      const found = [];
      link.href = hash;
      for (let next = link; next; next = document.querySelector("a#page-next")) {
        next.click();
        found.push(...[...document.querySelectorAll(selector)].map((each) => each.textContent));
      }
      return found;
    })"""


def outcome(case):
    raw = case.get("raw_status", case["status"])
    return {"Pass": "passed", "Skip": "skipped", "Missing": "missing"}.get(raw, "failed")


def fails_gate(case):
    return case.get("change") in ("regression", "loss", "slowdown")


def named(device, test):
    return sorted(name for name, case in device.cases.items() if test(case))


def numbers(text):
    return [float(found.replace(",", "")) for found in re.findall(r"\d[\d,]*\.?\d*", text)]


def seconds(text):
    """Each duration in it."""
    return [float(size) * UNITS[unit] for size, unit in re.findall(r"([\d.]+) (µs|ms|s)\b", text)]


class ValuesTest(pages.TestCase):
    def setUp(self):
        super().setUp()
        self.made = page_runs.mixed()
        self.devices = list(self.made.devices.values())

    def assert_rounded(self, shown, exact, digits=3):
        numpy.testing.assert_allclose(shown, exact, rtol=5.001 * 10.0 ** -digits)

    def assert_links_open(self, expected):
        """From links' fragments to the cases that each must list. It leaves the view."""
        self.assertTrue(expected)
        opened = self.js(READ_BEHIND_LINKS, list(expected), ".list .name")
        self.assertEqual(dict(zip(expected, opened)), expected)

    def links(self, selector):
        return self.js("return [...document.querySelectorAll(arguments[0])].map((a) => a.hash)",
                       selector)

    def check_matrices(self, titles, wanted=lambda case: True):
        """Gives what assert_links_open takes."""
        links = {}
        matrices = self.js(READ_MATRICES)
        self.assertEqual([matrix["title"] for matrix in matrices], titles)
        for matrix in matrices:
            row_keys = matrix["corner"].lower().replace(", ", ",").replace(" ", "_").split(",")
            column_key = matrix["title"].partition(" by ")[2].replace(" ", "_")
            expected = collections.defaultdict(list)
            for key, device in zip("ABC", self.devices):
                for name in named(device, wanted):
                    facets = device.cases[name]["facets"]
                    if all(each in facets for each in [*row_keys, column_key or "op"]):
                        expected[" ".join(facets[each] for each in row_keys),
                                 facets.get(column_key), key,
                                 outcome(device.cases[name])].append(name)
            shown = {}
            for count in matrix["counts"]:
                place = count["row"], count["column"], count["key"], SIGNS[count["text"][0]]
                shown[place] = numbers(count["text"])
                links[count["href"]] = expected.get(place)
            self.assertEqual(shown, {place: [len(names)] for place, names in expected.items()})
        return links

    def test_each_drivers_card(self):
        self.visit(self.made.page)
        self.assertIn(f"{len(page_runs.NAMES)} cases", self.text("main .heading .lead"))
        links = {}
        for index, device in enumerate(self.devices, 1):
            card, stored = f".driver:nth-child({index})", device.json
            self.assertIn(stored["device"]["name"], self.text(f"{card} h2"))
            verdicts = stored["conformance"], stored["gate"]
            self.assertEqual([text[1:].lower() for text in self.texts(f"{card} .verdict strong")],
                             [verdict["verdict"] for verdict in verdicts])
            self.assertEqual(self.texts(f"{card} .verdict p"),
                             [verdict["reason"] for verdict in verdicts])
            counts = collections.Counter(device.statuses.values())
            shown = [text[1:].split() for text in self.texts(f"{card} .count")]
            self.assertEqual({status: int(count) for count, status in shown}, counts)
            links.update(zip(self.links(f"{card} .count"),
                             [device.named(status) for _, status in shown]))
            self.click(f"{card} .notes summary")
            self.assertEqual(self.texts(f"{card} .notice span:last-child, {card} .notes li"),
                             stored["notes"])
        links.update(self.check_matrices(["By operation", "Input layout by group class"]))
        self.assert_links_open(links)

    def test_the_changes(self):
        self.visit(self.made.page)
        links = {}
        for index, (row, device) in enumerate(zip(self.rows(".changes"), self.devices), 1):
            self.assertIn(f"earlier/{device.folder.name}/results.json", row[1])
            self.assertIn("nightly", row[1])
            changed = [named(device, lambda case, change=change: case.get("change") == change)
                       for change in ("regression", "fix", "loss")]
            self.assertEqual([numbers(cell)[0] for cell in row[2:]], [*map(len, changed), 1])
            links.update(zip(self.links(f".changes tr:nth-child({index}) a"),
                             filter(None, changed)))
        self.click(".dropped summary")
        self.assertEqual(self.text(".dropped pre"), "add.implicit.nchw-nchw-nchw.1x1x1x9")
        self.assert_links_open(links)

    def test_the_groups(self):
        self.visit(self.made.page)
        failures = sum(len(device.named("Fail")) for device in self.devices)
        groups = sum(len(device.json["groups"]) for device in self.devices)
        self.assertIn(f"{failures} failures in {groups} groups", self.texts("main h2"))
        links, failing = {}, []
        for index in range(1, groups + 1):
            card = f".group:nth-of-type({index})"
            (link,) = self.links(f"{card} h3 a")
            query = dict(urllib.parse.parse_qsl(link[1:]))
            device, number = self.made.devices[query["device"]], int(query["group"]) - 1
            group = device.json["groups"][number]
            links[link] = members = named(device, lambda case: case.get("group") == number)
            new = [name for name in members if fails_gate(device.cases[name])]
            self.assertEqual(self.text(f"{card} h3"), group["title"])
            self.assertEqual(numbers(self.text(f"{card} .size")), [len(members)])
            self.assertEqual(self.texts(f"{card} li"), group["evidence"])
            self.assertEqual(self.text(f"{card} .gate")[1:],
                             "does not fail the gate" if not new else "fails the gate"
                             if new == members else f"{len(new)} of them fail the gate")
            for chip in self.texts(f"{card} .chip"):
                key, value = chip.split(": ")
                self.assertEqual({device.cases[name]["facets"][key.replace(" ", "_")]
                                  for name in members}, {value})
            links.update(zip(self.links(f"{card} .gate a"), [new]))
            self.assertIn(self.text(f"{card} .example a"), new or members)
            self.assertIn(f"$ {self.text(f'{card} .command code')}\n", self.made.printed)
            failing.append(bool(new))
        self.assertEqual(failing, sorted(failing, reverse=True))
        self.assert_links_open(links)

    def test_coverage(self):
        self.visit(self.made.page, "view=coverage")
        links = self.check_matrices(["Kernel by input layout", "Kernel by group class",
                                     "Input layout by output layout"])
        skips = collections.defaultdict(list)
        for key, device in zip("ABC", self.devices):
            for name in device.named("Skip"):
                case = device.cases[name]
                skips[key, case["skip_kind"], case["reason"]].append(name)
        shown = {(driver[0], kind, reason): int(count)
                 for driver, count, kind, reason in self.rows(".skips")}
        self.assertEqual(shown, {cause: len(names) for cause, names in skips.items()})
        links.update(zip(self.links(".skips a"), map(skips.get, shown)))
        self.assert_links_open(links)

    def test_weak_cases_and_expected_failures(self):
        run = saved.load("failing")
        for case in run["cases"][2:5]:
            case["proof"]["weak"] = True
        failures = [case["name"] for case in saved.failures(run)]
        saved.failures(run)[0].update(status="ExpectedFail", raw_status="Fail")
        self.open(run)
        stored = self.results().json
        self.assertEqual([text[1:] for text in self.texts(".group .badge") if "expected" in text],
                         ["1 expected"])
        links = {self.links(".gate a")[0]: failures[1:]}
        self.follow("Coverage")
        self.assertEqual(numbers(self.text("main .tags b")), [len(stored["cases"])] * 2)
        weak = "main section:last-child a"
        self.assertEqual(numbers(self.text(weak)), [stored["coverage"]["weak"]])
        links[self.links(weak)[0]] = [case["name"] for case in run["cases"][2:5]]
        self.follow("Run")
        self.assertEqual(numbers(self.text("main section:last-child .lead")),
                         [len(stored["cases"])] * 2 + [len(failures)] * 2)
        self.assert_links_open(links)

    def test_coverage_of_a_filter(self):
        self.visit(self.made.page, "view=coverage&rows=group_class&columns=output_layout")
        self.find("[id='menu-f.kernel']").send_keys("pointwise-dot")
        self.assert_links_open(self.check_matrices(
            ["Group class by output layout", "Kernel by group class",
             "Input layout by output layout"],
            lambda case: case["facets"]["kernel"] == "pointwise-dot"))

    def test_the_list_has_each_drivers_status_and_reason(self):
        self.visit(self.made.page, "view=cases")
        rows = self.rows(".list")
        self.follow("Next")
        rows += self.rows(".list")
        self.assertEqual([row[0] for row in rows], sorted(page_runs.NAMES))
        for name, *cells in rows:
            for cell, device in zip(cells, self.devices, strict=True):
                case = device.cases[name]
                change = [f"{case['change']}, was {case['before']}"] if "change" in case else []
                self.assertEqual(cell[1:], " ".join([case["status"], *change,
                                                     case["reason"]]).strip())

    def test_each_case_has_its_description_and_facets(self):
        self.visit(self.made.page)
        cases = list(self.devices[0].cases.values())[::-1]
        shown = self.js(READ_BEHIND_LINKS, [f"#view=cases&case={case['name']}" for case in cases],
                        "main .heading .lead, main a.chip")
        for case, (description, *facets) in zip(cases, shown):
            self.assertEqual(description, case["description"])
            self.assertCountEqual(facets, [f"{key.replace('_', ' ')} {value}"
                                           for key, value in case["facets"].items()])

    def test_each_failure_against_its_dump(self):
        types = set()
        for device in self.devices:
            for name in device.named("Fail"):
                with self.subTest(name):
                    self.visit(self.made.page, f"view=cases&case={name}&on={device.folder.name}")
                    command = self.texts(".command code")[1]
                    self.command("bash", "-c", command, env=self.made.env, code=1)
                    arrays = [numpy.load(self.folder / command.split()[-1] / f"{part}.npy")
                              for part in ("expected_lo", "expected_hi", "actual")]
                    types.add(arrays[0].dtype.name)
                    self.check_errors(*arrays)
                    self.assertIn(device.cases[name]["reason"], self.text("main .outcome"))
                    proof = device.cases[name]["proof"]
                    self.assert_rounded(
                        numbers(self.terms(".result")["Expected outputs"]),
                        [100 * proof[key] for key in ("saturated", "constant", "two_answers")])
        self.assertEqual(types, {"int8", "float32"})

    def check_errors(self, low, high, actual):
        floats = actual.dtype.kind == "f"
        nearest = actual.clip(low, high).astype(float)
        errors = actual - nearest
        wrong = errors != 0
        terms = self.terms(".result")
        self.assertEqual(numbers(terms["Wrong"])[:2], [wrong.sum(), wrong.size])
        self.assert_rounded(numbers(terms["Wrong"])[2], 100 * wrong.mean())
        self.assertEqual(numbers(terms["Tensor"]), list(wrong.shape))

        first = [tuple(at) for at in numpy.argwhere(wrong)[:8]]
        for at, (place, accepted, value, off, *relative) in zip(first, self.rows(".numbers"),
                                                                strict=True):
            self.assertEqual(tuple(numbers(place)), at)
            bounds = [numpy.float32(bound) for bound in accepted.split(" to ")]
            self.assertEqual([bounds[0], bounds[-1], numpy.float32(value)],
                             [low[at], high[at], actual[at]])
            self.assert_rounded(float(off), errors[at], 7)
            self.assert_rounded([*map(float, relative)],
                                [abs(errors[at] / nearest[at])] if floats else [])

        sizes = abs(errors[wrong] / nearest[wrong]) if floats else abs(errors[wrong])
        ends = [1e-6, 1e-4, 1e-2, 1, 1e300, math.inf] if floats else [1, 2, 8, 32, 255]
        self.assertEqual([int(text) for text in self.texts(".figures .amount")], list(
            numpy.bincount(numpy.searchsorted(ends, sizes), minlength=len(ends))))
        title, caption = self.texts(".figures h3")[-1], self.texts("figcaption")[-1]
        self.assertEqual("Relative" in title, floats)
        self.assert_rounded(numbers(caption)[-1], abs(errors).max(), 7)

        def part(words):
            ends = [int(end) for end in words.split(" to ")]
            return slice(ends[0], ends[-1] + 1)

        bins = self.js("""return [...document.querySelectorAll(".map span")]
            .map((bin) => [bin.title, getComputedStyle(bin, "::after").opacity > 0])""")
        covered = 0
        for title, is_shaded in bins:
            rows, columns, count, size = re.fullmatch(
                r"h (.*), w (.*): (\d+) of (\d+) wrong", title).groups()
            inside = wrong[:, :, part(rows), part(columns)]
            self.assertEqual([int(count), int(size), is_shaded],
                             [inside.sum(), inside.size, inside.any()])
            covered += inside.size
        for title in self.js("return [...document.querySelectorAll('.columns span')]"
                             ".map((bar) => bar.title)"):
            channels, count = re.fullmatch(r"c (.*): (\d+) wrong", title).groups()
            self.assertEqual(int(count), wrong[:, part(channels)].sum())
            covered += wrong[:, part(channels)].size
        self.assertEqual(covered, 2 * wrong.size)

    def test_the_run_and_the_printed_statement(self):
        self.visit(self.made.page, "view=run")
        for index, device in enumerate(self.devices, 1):
            self.check_method(self.terms(f".method:nth-of-type({index})"), device.json)
        self.show_as_printed()
        for index, device in enumerate(self.devices, 1):
            part = f"#statement section:nth-of-type({index})"
            terms = self.terms(part)
            self.check_method(terms, device.json)
            counts = collections.Counter(map(outcome, device.cases.values()))
            self.assertEqual(numbers(terms["Results"]), [
                len(device.cases), counts["passed"] + counts["failed"], counts["failed"]])
            for term, kind in ("Skipped", "skipped"), ("Failures", "failed"):
                self.assertEqual(sum(map(int, re.findall(r"(\d+) cases?:", terms.get(term, "")))),
                                 counts[kind])
            by_op = collections.Counter((case["facets"]["op"], outcome(case))
                                        for case in device.cases.values())
            self.assertEqual(self.rows(part), [
                [op, *(str(by_op[op, kind]) for kind in ("passed", "failed", "skipped", "missing"))]
                for op in ("add", "conv", "dequantize")])
            changes = device.json["against"]
            self.assertEqual(numbers(terms["Changes"]), [
                changes[key] for key in ("regression", "fix", "loss", "vanished") if changes[key]])

    def check_method(self, terms, stored):
        for term, key in ("Selection", "selection"), ("Must-pass list", "must_pass"):
            self.assertIn(f"{stored[key]['count']:,} cases, hash {stored[key]['hash']}",
                          terms[term])
        self.assertEqual([terms["Code hash"], terms["Seed"]], [stored["spirv_hash"], "0"])
        self.assertIn(stored["started"].replace("T", " ")[:-1], terms["Run"])
        self.assert_rounded(seconds(terms["Run"]), stored["wall_seconds"])
        self.assertIn(stored["against"]["source"], terms["Compared with"])

    def test_speed(self):
        made = page_runs.timed()
        (device,) = made.devices.values()
        self.visit(made.page, "view=speed")
        self.assertEqual(self.texts(".layer"), ["net:conv1", "net:conv2", "net:conv10"])
        self.assertIn("3 failed cases have no time", self.text("main .notice"))
        rows = self.js("""return [...document.querySelectorAll(".problem")].map((problem) =>
            [...problem.querySelectorAll(".bars a")].map((link) => [
              new URLSearchParams(link.hash).get("case"),
              link.parentElement.nextSibling.nextSibling.innerText.replace(/\\s+/g, " ")]))""")
        self.assertCountEqual([name for problem in rows for name, _ in problem], device.cases)
        shares = collections.defaultdict(list)
        for problem in rows:
            cases = [device.cases[name] for name, _ in problem]
            medians = [case["timing"]["median_seconds"] if "timing" in case else math.inf
                       for case in cases]
            self.assertEqual(medians, sorted(medians))
            for case, median, (_, text) in zip(cases, medians, problem):
                if median == math.inf:
                    self.assertEqual(text, f"✕Fail {case['reason']}")
                    continue
                self.assert_rounded(seconds(text), [median, case["median_before"]])
                self.assert_rounded(float(re.search(r"([\d.]+) GB/s", text)[1]),
                                    case["timing"]["gb_per_second"])
                self.assertAlmostEqual(numbers(text)[-1],
                                       100 * (median / case["median_before"] - 1), places=1)
                self.assertEqual("✕" in text, case.get("change") == "slowdown")
                shares[case["facets"]["op"], case["facets"]["kernel"]].append(medians[0] / median)

        for index, op in enumerate(["add", "conv"], 1):
            part = f"main section:nth-of-type({index})"
            self.assertEqual(self.text(f"{part} h2"), f"Rankings for {op}")
            cells = self.texts(f"{part} .bars > :not(.track)")
            shown = dict(zip(cells[::2], cells[1::2]))
            self.assertEqual(shown.pop("im2col ✕3 failed", None), {"conv": "not ranked"}.get(op))
            self.assertCountEqual(shown, [kernel for own, kernel in shares if own == op])
            for kernel, text in shown.items():
                own = shares[op, kernel]
                self.assert_rounded(numbers(text),
                                    [100 * math.prod(own) ** (1 / len(own)), len(own)])
