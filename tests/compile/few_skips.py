"""few_skips.py RESULTS: fails if a chip skipped over 4% of the cases that need no matrices.

Many chips have no cooperative matrices, so --min-ran would have to sink with each such kernel.
"""

import json
import pathlib
import re
import sys

cases = json.loads(pathlib.Path(sys.argv[1]).read_text())["cases"]
statuses = [case["status"] for case in cases
            if not (case["status"] == "Skip"
                    and re.search("lacks cooperativeMatrix|not built", case["reason"]))]
if not statuses or 25 * statuses.count("Skip") > len(statuses):
    sys.exit(f"{statuses.count('Skip')} of {len(statuses)} cases were skipped, "
             "apart from those that need matrices")
