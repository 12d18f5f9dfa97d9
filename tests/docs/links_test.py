"""Every relative link of the manual leads to a file, and to a heading if it names one."""

import re

import support


def without_code_blocks(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """As GitHub and GitLab make them from headings."""
    headings = re.findall(r"^#+ (.*)$", without_code_blocks(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The relative ones, each as a path and an anchor. Either may be empty."""
    prose = re.sub(r"`[^`\n]*`", "", without_code_blocks(page))
    return [target.partition("#")[::2] for target in re.findall(r"\]\(([^):]+)\)", prose)]


def dead_links(page):
    dead = []
    for path, anchor in links(page):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            dead.append((path, anchor))
    return dead


class LinksTest(support.TestCase):
    def test_the_manual_has_no_dead_link(self):
        for page in (*support.SOURCE.glob("*.md"), *support.SOURCE.glob("docs/*.md")):
            with self.subTest(page.name):
                self.assertEqual(dead_links(page), [])

    def test_the_readme_links_to_every_page(self):
        pages = {f"docs/{page.name}" for page in support.SOURCE.glob("docs/*.md")}
        self.assertIn("docs/tutorial.md", pages)
        self.assertEqual(pages - {path for path, _ in links(support.SOURCE / "README.md")}, set())

    def test_a_missing_file_or_heading_is_found(self):
        self.write("other.md", "# What `report` merges\n```sh\n# comment\n```\n")
        page = self.write("page.md", "# Top\n[a](#top) [b](other.md#what-report-merges)\n"
                                     "[c](gone.md) [d](other.md#comment) [e](#bottom)\n")
        self.assertEqual(dead_links(page),
                         [("gone.md", ""), ("other.md", "comment"), ("", "bottom")])
