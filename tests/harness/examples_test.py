"""The commands of examples/ci/, as they stand there, on the scripted backend."""

import os
import shutil

import yaml

import scripted
import support

EXAMPLES = support.SOURCE / "examples" / "ci"
FAILING = "repack.copy.*1"


class Examples(scripted.TestCase):
    def setUp(self):
        super().setUp()
        wrapper = self.write("bin/qconform", f"""#!/bin/sh
            [ "$1" = run ] && set -- "$@" --backend "{scripted.LIBRARY}"
            [ -f script ] && export SCRIPT="$(cat script)"
            exec "{support.QCONFORM}" "$@"
        """)
        wrapper.chmod(0o755)
        self.env = {"PATH": f"{wrapper.parent}:{os.environ['PATH']}", "SCRIPT_DEVICES": "llvmpipe",
                    "GITHUB_STEP_SUMMARY": "step-summary"}

    def job(self, lines, variables):
        """True if each line succeeds."""
        env = {**self.env, **variables}
        return all([self.command("sh", "-e", "-c", line, env=env, code=None).returncode == 0
                    for line in lines])

    def check_pipeline(self, shard_jobs, gate_job):
        """Red on a failure, green once the baseline has it, and red again without one shard."""
        def passes(jobs):
            shutil.rmtree(self.folder / "shards", ignore_errors=True)
            for job in jobs:
                self.job(*job)
            return self.job(*gate_job)

        self.write("script", f"wrong:{FAILING}")
        self.write("ci/baselines/llvmpipe.csv", "")
        self.assertFalse(passes(shard_jobs))
        self.assertTrue(self.results("report").named("Fail"))
        shutil.copy(self.folder / "report/llvmpipe/baseline.csv",
                    self.folder / "ci/baselines/llvmpipe.csv")
        self.assertTrue(passes(shard_jobs))
        self.assertCountEqual(self.results("report").cases, self.names(*scripted.BACKEND))
        shutil.rmtree(self.folder / "shards/1")
        self.assertFalse(self.job(*gate_job))

    def test_github_actions(self):
        workflow = yaml.safe_load((EXAMPLES / "github-actions.yml").read_text())
        lines = {name: [step["run"] for step in job["steps"] if "run" in step]
                 for name, job in workflow["jobs"].items()}
        shards = workflow["jobs"]["shard"]["strategy"]["matrix"]["shard"]
        self.check_pipeline(
            [(lines["shard"], {**workflow["env"], "SHARD": shard, "SHARDS": len(shards)})
             for shard in shards], (lines["gate"], {}))
        self.assertIn("llvmpipe", (self.folder / "step-summary").read_text())

    def test_gitlab(self):
        pipeline = yaml.safe_load((EXAMPLES / "gitlab-ci.yml").read_text())
        shard = pipeline["qconform-shard"]
        variables = {**pipeline["variables"], "CI_NODE_TOTAL": shard["parallel"]}
        self.check_pipeline(
            [(shard["script"], {**variables, "CI_NODE_INDEX": index + 1})
             for index in range(shard["parallel"])], (pipeline["qconform-gate"]["script"], {}))
        self.assertTrue(list(self.folder.glob(
            pipeline["qconform-gate"]["artifacts"]["reports"]["junit"])))

    def test_actionlint(self):
        if not shutil.which("actionlint"):
            self.skipTest("actionlint is not on the PATH")
        self.command("actionlint", EXAMPLES / "github-actions.yml")

    def test_bisect_finds_the_commit_past_those_that_cannot_run(self):
        def git(*words):
            return self.command("git", "-c", "user.name=test", "-c", "user.email=test@invalid",
                                *words, env=self.env).stdout

        git("init")
        history = ["", "unbuildable", "decline:*.*", "", "wrong:*", "wrong:*"]
        for number, script in enumerate(history):
            self.write("script", script)
            git("add", "script")
            git("commit", "--allow-empty", "-m", f"commit {number}")
        git("bisect", "start", "HEAD", "HEAD~5")
        git("bisect", "run", EXAMPLES / "bisect.sh", "! grep -q unbuildable script",
            *scripted.cases(1))
        self.assertEqual(git("log", "-1", "--format=%s", "refs/bisect/bad"), "commit 4\n")
        self.assertIn("git bisect skip", git("bisect", "log"))
