// Uses the explorer's page as a reader would, and leaves the verdict in its title.
try {
  const one = (selector) => document.querySelector(selector);
  const visible = (selector) => [...document.querySelectorAll(selector)].filter((it) => it.checkVisibility());
  const text = (selector) => visible(selector).map((it) => it.textContent).join("\n");
  const check = (holds, what) => {
    if (!holds) throw new Error(what);
  };
  const set = (selector, value, event) => Object.assign(one(selector), { value }).dispatchEvent(new Event(event));
  const clickLine = (line) => one(`#ruby [data-line="${line}"]`).click();

  check(!window.injected && !one("img"), "source text became markup");
  check(one('#ruby [data-line="17"]').textContent.includes("<img src=x> &amp;"), "source text was changed");
  check(!one("[src], [href]"), "the page is not self-contained");

  set("#search", "TOTAL", "input");
  check(visible("#methods div").every((row) => row.textContent.includes("total")), "the search lets others through");
  visible("#methods div")[0].click();
  check(text("#risc .rows div").startsWith('fn "Vec.total for '), "the chosen method is not shown");

  clickLine(11);
  check(text("#ruby .lit").includes("sum += vector.dot(vector)"), "the Ruby is not lit");
  check(text("#sol .lit").includes("vector.dot(vector)"), "the Sol is not lit");
  check(text("#risc .lit").includes("float_add") && !text("#risc .lit").includes("float_mul"), "the risc is lit wrongly");
  check(text("#risc .called").includes("float_mul"), "what was inlined is not lit");
  check(/[vf]add/.test(text("#arm .lit")), "the ARM is not lit");
  visible("#arm .called").find((row) => row.textContent.includes("mul")).click();
  check(text("#ruby .lit").includes("def dot"), "an instruction does not lead back to its line");

  const last = text("#risc .rows div");
  while (one("#pass").selectedIndex > 0) one("#earlier").click();
  check(text("#risc .rows div") !== last, "the passes cannot be stepped through");
  one("#later").click();
  check(one("#pass").value === "after tidy", "the next pass is wrong");

  one("#flow").click();
  const hot = visible("#graph .block").length;
  check(hot > 2 && one("#graph .looping") && one("#graph path.back") && one("#graph .lit"), "the graph lacks its loop");
  one("#cold").click();
  check(visible("#graph .block").length > hot, "cold blocks cannot be shown");
  one("#flow").click();

  set("#file", one("#file").lastChild.value, "change");
  clickLine(1);
  check(text("#ruby .lit") === "def part = odd" && text("#risc .lit"), "a line of another file leads nowhere");
  document.title = "passed";
} catch (error) {
  document.title = error.message;
}
