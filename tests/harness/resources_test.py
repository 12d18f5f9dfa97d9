"""Our own trouble is never the driver's: memory, limits, pauses and signals from outside."""

import json
import os
import re
import resource
import signal
import time

import scripted
import support
from scripted import BACKEND, cases, limited

NAMES = cases(3)
# Two pipelines, so that two workers have work. Each case has 8 MB of tensors.
LARGE = [f"repack.{kernel}.nchw-nchw.1x4x1000x{width}"
         for kernel in ("copy", "twin") for width in range(1000, 1006)]
CONV = "conv.direct-plain.4c-4c.mb1ic8ih9oc8kh3"


class Memory(scripted.TestCase):
    def workers(self):
        return {pid for pid, _ in self.executed()}

    def test_a_case_that_ran_out_of_memory_is_tried_alone(self):
        names = cases(10) + cases(10, "twin")
        results = self.play("greedy:repack* slow:repack*", *names, "--jobs", 2)
        self.assert_only(results, names, {})
        self.assertGreater(len(self.executed()), len(names), "no case met the shortage")

    def test_a_case_that_never_fits_is_missing_with_its_size(self):
        for action in "no-memory", f"signal={signal.SIGKILL.value}":
            results = self.play(f"{action}:{LARGE[0]}", *NAMES, LARGE[0], code=1)
            self.assert_only(results, NAMES, {LARGE[0]: "Missing"})
            self.assertRegex(results.cases[LARGE[0]]["reason"], r"needs about \d+M of memory")
            self.assertEqual(results.json["conformance"]["verdict"], "incomplete")

    def test_the_systems_kill_for_memory_is_no_flake(self):
        self.assert_only(self.play(f"signal=9:{NAMES[1]}:once=a", *NAMES), NAMES, {})

    def test_with_no_memory_for_any_case_the_run_ends_early(self):
        results = self.play("no-memory:repack*", *cases(100), code=1)
        self.assertEqual(results.named("Missing"), cases(100))
        self.assertLess(len(self.executed()), 60)
        self.assertIn("does not blame the driver", results.json["problems"][0])

    def test_a_case_past_the_option_is_not_started_and_resumes_with_more(self):
        huge = "repack.copy.nchw-nchw.1x100x1000x1000"
        results = self.play("", *NAMES, huge, "--memory", "300M", code=1)
        self.assert_only(results, NAMES, {huge: "Missing"})
        self.assertNotIn(huge, [name for _, name in self.executed()])
        needed = re.search(r"needs about (\d+)M of memory, and --memory is 300M",
                           results.cases[huge]["reason"])
        self.play("", *NAMES, huge, "--memory", f"{int(needed[1]) + 8}M", "--resume")

    def test_cases_take_turns_within_the_devices_heap(self):
        self.play("exclusive:repack*", *LARGE, "--jobs", 2, env={"SCRIPT_HEAP": 12_000_000})
        self.assertEqual(len(self.workers()), 2)
        # With room for both, each can wait until the other has started.
        self.play("touch=a:*copy* touch=b:*twin* await=b:*copy* await=a:*twin*", LARGE[0],
                  LARGE[-1], "--jobs", 2, env={"SCRIPT_HEAP": 1 << 30})

    @support.unless_sanitized
    def test_the_option_bounds_the_number_of_workers(self):
        self.play("exclusive:repack*", *cases(6), *cases(6, "twin"), "--jobs", 8, "--memory", "70M")
        self.assertEqual(len(self.workers()), 1)

    def test_sizes(self):
        for size in "1500M", "2g", "1.5G", "2GiB", "2Gi", "900MB":
            self.play("", NAMES[0], "--memory", size)
        for size in "1500", "0G", "-1G", "2X", "G", "1e30G", "2 G", "2GBs":
            self.assert_refused(["run", *BACKEND, "--memory", size], "--memory", size)


class Limits(scripted.TestCase):
    def assert_ends_without_blame(self, option, limit, *words):
        """Gives the exit code. A run that fails names the limit, and blames nobody."""
        out = self.folder / f"out{time.monotonic_ns()}"
        done = self.qconform("run", *words, "--out", out, code=None, timeout=50, **limit)
        self.assertIn(done.returncode, (0, 1, 2), done.stderr)
        if done.returncode:
            self.assertIn(f"ulimit -{option}", done.stdout + done.stderr)
            self.assertNotIn("driver died", done.stdout + done.stderr)
        for results in support.all_results(out).values():
            self.assertLessEqual(set(results.statuses.values()), {"Pass", "Missing"})
        return done.returncode

    def test_few_file_descriptors(self):
        for device in ([*BACKEND, *cases(9), *cases(9, "twin")],
                       ["--driver", support.lavapipe(), CONV]):
            codes = [self.assert_ends_without_blame("n", limited(resource.RLIMIT_NOFILE, count),
                                                    *device, "--jobs", 16)
                     for count in (6, 10, 14, 16, 17, 18, 20, 24, 32)]
            self.assertEqual((codes[0], codes[-1]), (2, 0))

    @support.unless_sanitized
    def test_little_address_space(self):
        codes = []
        for megabytes in 100, 200, 300, 450, 600, 800, 1000, 4000:
            limit = limited(resource.RLIMIT_AS, megabytes << 20)
            self.qconform("--version", timeout=20, **limit)
            codes.append(self.assert_ends_without_blame("v", limit, "--driver", support.lavapipe(),
                                                        CONV))
        self.assertEqual((codes[0], codes[-1]), (2, 0))

    @support.unless_sanitized
    def test_little_data_or_stack(self):
        device = ["--driver", support.lavapipe(), CONV]
        for megabytes in 20, 150, 300:
            self.assert_ends_without_blame("d", limited(resource.RLIMIT_DATA, megabytes << 20),
                                           *device)
        self.assert_ends_without_blame("s", limited(resource.RLIMIT_STACK, 96 << 10), *device)

    def test_a_worker_that_used_up_its_processor_time_is_replaced(self):
        script = f"signal={signal.SIGXCPU.value}:{NAMES[1]}:once=a"
        self.assert_only(self.play(script, *NAMES, **limited(resource.RLIMIT_CORE, 0)), NAMES, {})

    def test_a_start_through_the_dynamic_loader(self):
        headers = self.command("readelf", "--program-headers", support.QCONFORM).stdout
        loader = re.search(r"interpreter: (.*)\]", headers)[1]
        self.command(loader, "--library-path", self.folder, support.QCONFORM, "run", *BACKEND,
                     *NAMES, "--out", "out")
        self.assert_only(self.results(), NAMES, {})


class Signals(scripted.TestCase):
    def test_a_pause_of_the_whole_job_is_no_timeout(self):
        process = self.start(f"await=go:{NAMES[1]}", *NAMES, "--timeout", 3)
        self.wait_until(lambda: len(self.executed()) == 2)
        job = [process.pid, int(self.executed()[-1][0])]
        for pid in job:
            os.kill(pid, signal.SIGSTOP)
        time.sleep(3.5)
        for pid in job:
            os.kill(pid, signal.SIGCONT)
        time.sleep(0.3)
        self.write("go", "")
        self.assertEqual(process.wait(), 0)
        self.assertEqual([name for _, name in self.executed()], NAMES)

    def test_a_worker_that_is_stopped_or_ended_from_outside(self):
        for number in signal.SIGSTOP, signal.SIGTERM, signal.SIGHUP:
            script = f"signal={number.value}:{NAMES[1]}:once={number.name}"
            self.assert_only(self.play(script, *NAMES, "--timeout", 1), NAMES, {})

    def test_the_reports_are_written_however_often_the_signal_comes(self):
        # Under nohup the run would inherit an ignored SIGHUP, and rightly go on.
        self.addCleanup(signal.signal, signal.SIGHUP, signal.signal(signal.SIGHUP, signal.SIG_DFL))
        for number, times in (signal.SIGTERM, 1000), (signal.SIGINT, 2), (signal.SIGHUP, 1000):
            process = self.start_hanging(NAMES, NAMES[1])
            for _ in range(times):
                process.send_signal(number)
                time.sleep(0.0002)
            self.assertEqual(process.wait(), 1)
            self.assert_only(self.results(), NAMES, dict.fromkeys(NAMES[1:], "Missing"))

    def test_the_reports_are_written_when_nobody_reads_the_output(self):
        reader, writer = os.pipe()
        os.close(reader)
        process = self.start(f"wrong:{NAMES[0]}", *NAMES, stdout=writer, stderr=writer)
        os.close(writer)
        self.assertIn(process.wait(), (1, 2))
        self.assertEqual(json.loads((self.folder / "out/scripted/results.json").read_text())
                         ["counts"]["Pass"], 2)
