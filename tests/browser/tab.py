"""What a person does in a browser tab."""

from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from benchmarks.harness import settle

INPUTS = Path(__file__).parent.parent / "inputs"
PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}


def as_file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text if isinstance(text, bytes) else text.encode()}


class Tab:
    def __init__(self, page, url):
        self.page, self.url = page, url

    def open(self, path=""):
        self.page.goto(f"{self.url}/{path}")
        settle(self.page)

    @contextmanager
    def changing(self):
        """Wait for what is done inside to reach the address and the screen."""
        before = self.page.url
        yield
        self.page.wait_for_function("before => location.href !== before", arg=before)
        settle(self.page)

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.page.url).query))

    def cell(self, name):
        return self.page.locator(f"[data-cell={name}]")

    def traces(self, name):
        return self.cell(name).locator(".plot").first.evaluate("plot => plot.data")

    def rows(self, name):
        return [row.locator("td").all_inner_texts() for row in self.cell(name).locator("tbody tr").all()]

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        with self.changing():
            self.button(name).click()

    def choose(self, name):
        with self.changing():
            self.page.get_by_role("radio", name=name, exact=True).click()

    def section(self, name):
        with self.changing():
            self.page.get_by_role("tab", name=name).click()

    def reload(self):
        self.page.reload()
        settle(self.page)

    def options(self, setting):
        self.page.locator(f".st-key-set-{setting}").get_by_role("combobox").click()
        self.page.get_by_role("option").first.wait_for()
        found = self.page.get_by_role("option").all_inner_texts()
        self.page.keyboard.press("Escape")
        return found

    def select(self, setting, option):
        with self.changing():
            self.page.locator(f".st-key-set-{setting}").get_by_role("combobox").click()
            self.page.get_by_role("option", name=option, exact=True).click()

    def type(self, setting, text):
        """Into a Streamlit box, or a slider's exact value."""
        box = self.page.locator(f".st-key-set-{setting} input, input[data-setting={setting}]")
        with self.changing():
            box.fill(str(text))
            box.press("Enter")

    def go_to(self, title, group=None):
        if group:
            self.page.get_by_test_id("stTopNavSection").filter(has_text=group).first.click()
        self.page.locator("a:visible").get_by_text(title, exact=True).first.click()
        self.page.get_by_role("heading", name=title, level=1).wait_for()
        settle(self.page)

    def send(self, *files, which=0):
        if not self.page.locator("input[type=file]").count():
            self.page.get_by_role("button", name="Upload").click()
        self.page.locator("input[type=file][aria-label]").nth(which).wait_for(state="attached")
        self.page.locator("input[type=file]").nth(which).set_input_files(list(files))

    def upload(self, *files):
        with self.changing():
            self.send(*files)

    def slide(self, name, share, steps=6):
        """Take hold of a slider and move it `share` of the way along, without letting go."""
        slider = self.page.get_by_role("slider", name=name)
        box, now = slider.bounding_box(), slider.evaluate("range => range.value / range.max")
        middle = box["y"] + box["height"] / 2
        self.page.mouse.move(box["x"] + 8 + now * (box["width"] - 16), middle)
        self.page.mouse.down()
        self.page.mouse.move(box["x"] + 8 + share * (box["width"] - 16), middle, steps=steps)

    def let_go(self):
        with self.changing():
            self.page.mouse.up()

    def click_at(self, name, x, y):
        """Click a chart at a place given in its own coordinates."""
        place = (
            self.cell(name)
            .locator(".plot")
            .first.evaluate(
                """(plot, [x, y]) => {
              const { xaxis, yaxis } = plot._fullLayout, box = plot.getBoundingClientRect();
              return [box.x + xaxis._offset + xaxis.d2p(x), box.y + yaxis._offset + yaxis.d2p(y)];
            }""",
                [x, y],
            )
        )
        self.page.mouse.move(*place)
        self.cell(name).locator(".hovertext").first.wait_for()
        hover = self.cell(name).locator(".hoverlayer").text_content()
        with self.changing():
            self.page.mouse.click(*place)
        return hover

    def save(self, name, kind):
        """A cell as PNG, SVG or CSV."""
        self.cell(name).get_by_label("Download", exact=True).click()
        return self.download(self.cell(name).get_by_role("button", name=f"Download as {kind}"))

    def download(self, control):
        with self.page.expect_download() as download:
            control.click()
        self.downloaded = download.value.suggested_filename
        return Path(download.value.path()).read_bytes()
