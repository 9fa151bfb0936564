//! The explorer's page, in headless Chromium.

use solder_arm::Architecture;

use crate::inspection::VECTORS;
use crate::project::Project;

trials![; on each target: the_page_works_in_chromium];

const HOSTILE: &str = r#"def odd = "</script><script>window.injected = 1</script><!-- <img src=x> &amp;""#;

fn the_page_works_in_chromium(target: Architecture) {
    let project =
        Project::of(&format!("{VECTORS}{HOSTILE}\nrequire_relative 'part'\n")).with("part.rb", "def part = odd\n");
    project.solder(&["explore", "--target", target.name(), "app.rb", "-o", "page.html"]).output();
    let driven = format!("{}<script>{}</script>", project.read("page.html"), include_str!("explorer.js"));
    let project = project.with("driven.html", &driven);

    let profile = format!("--user-data-dir={}", project.path("browser").display());
    let quiet = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--no-first-run"];
    let mut command = project.command("chromium", &["--headless", "--dump-dom", &profile, "driven.html"]);
    // Chromium's sandbox refuses to work for root.
    command.args(quiet).args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    let page = crate::project::Ran::from(&mut command);
    let verdict = page.stdout.split("<title>").nth(1).and_then(|rest| rest.split("</title>").next());
    assert_eq!(verdict, Some("passed"), "{}", page.stderr);
}
