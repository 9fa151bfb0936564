//! Types and Messages are really there, in the dumps and in a running executable.

use crate::project::{Project, assert_in_order};

trials![
    one_method_is_compiled_for_each_type,
    a_reopened_class_gets_a_new_type,
    messages_lead_to_their_callers_by_their_types,
];

pub const TWO_LAYOUTS: &str = "\
class Point
  def initialize(x) = @x = x
  def x = @x
end

class Tagged < Point
  def initialize(tag, x)
    @tag = tag
    super(x)
  end
end

p Point.new(1).x, Tagged.new(:t, 2).x
";

pub const REOPENED: &str = "\
class Node
  def initialize(key) = @key = key
  def key = @key
end
old = Node.new(1)

class Node
  def link(left, right)
    @left = left
    @right = right
    self
  end

  def right = @right
end
new = Node.new(2)

p old.link(3, 4).right, new.link(5, 6).right, old.key, new.key, old.instance_variables, old.class == new.class
";

fn one_method_is_compiled_for_each_type() {
    let project = Project::of(TWO_LAYOUTS);
    let arm = project.solder(&["dump", "--stage", "arm", "--method", "Point#x", "app.rb"]).output();
    let loads =
        ["Point#x for Point:", "e5900008  ldr r0, [r0, #8]", "Point#x for Tagged:", "e590000c  ldr r0, [r0, #12]"];
    assert_in_order(&arm, &loads);
    assert_eq!(project.solder(&["run", "app.rb"]).output(), "1\n2\n");
}

fn a_reopened_class_gets_a_new_type() {
    let project = Project::of(REOPENED);
    let types = project.solder(&["dump", "--stage", "types", "app.rb"]).output();
    assert_in_order(&types, &["type Node, 16 bytes", "@key", "type Node/2, 24 bytes", "@key", "@left", "@right"]);
    for level in ["-O0", "-O1"] {
        assert_eq!(project.solder(&["run", level, "app.rb"]).output(), "4\n6\n1\n2\n[:@key, :@left, :@right]\ntrue\n");
    }
}

/// gdb only stops the program and reads its memory: the walk uses nothing but each Message's Type.
fn messages_lead_to_their_callers_by_their_types() {
    let source =
        "def leaf = nil\ndef descend(depth) = [depth == 0 ? leaf : descend(depth - 1)]\ndef top = [descend(2)]\ntop";
    let walk = "
        target remote gdb.socket
        break 'Object#leaf'
        continue
        set $message = (void **) $sp
        set $return = $lr
        while $return
          info symbol $return
          set $type = (long *) $message[0]
          printf \"its Type is a %#lx\\n\", $type[0]
          set $return = $message[1]
          set $message = (void **) ((char *) $message + $type[1])
        end";
    let project = Project::of(source).with("walk.gdb", walk);
    project.solder(&["build", "-O0", "app.rb"]).output();
    let mut qemu = project.command("qemu-arm", &["-g", "gdb.socket", "app"]).spawn().unwrap();
    while !project.path("gdb.socket").exists() {
        assert!(qemu.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    let ran = project.tool("gdb-multiarch", &["-nx", "-batch", "-x", "walk.gdb", "app"]);
    qemu.wait().unwrap();
    assert!(ran.status.success(), "{ran:?}");
    let descend = "Object#descend + ";
    assert_in_order(
        &ran.stdout,
        &[descend, descend, descend, "Object#top + ", "<app.rb> + ", "Parfait::Start.main + "],
    );
    let mut types: Vec<&str> = ran.stdout.lines().filter(|line| line.starts_with("its Type")).collect();
    types.dedup();
    assert_eq!(types.len(), 1, "{}", ran.stdout);
}
