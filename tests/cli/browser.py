"""Opens sinew's pages in a browser."""

import html
import json
import os
import re

from harness import REPOSITORY, ProgramTest


class BrowserTest(ProgramTest):
    def use_page(self, name, script):
        """The script uses the page as a person would, and leaves what it saw in the title, as JSON."""
        use = (REPOSITORY / "tests/cli" / script).read_text(encoding="utf-8")
        page = self.write("used.html", f"{self.read(name).decode()}<script>{use}</script>")

        offline = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync",
                   "--host-resolver-rules=MAP * ~NOTFOUND"]
        options = ["--headless", "--disable-gpu", "--no-first-run", f"--user-data-dir={self.folder / 'browser'}"]
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        dom = self.run_program("chromium", *options, *offline, *as_root, "--dump-dom", page.as_uri()).stdout
        return json.loads(html.unescape(re.search("<title>(.*?)</title>", dom)[1]))
