//! What the optimiser must see through. Nothing is timed: more trips round a loop must make no more dynamic sends.

use crate::project::Project;

trials![a_loop_after_a_require_sends_nothing, procs_reflection_and_records_send_nothing];

fn assert_sends_nothing(preamble: &str, body: &str) {
    let source = format!("{preamble}\nsum = 0\nARGV.size.times {{ |i| sum += {body} }}\np sum.class\n");
    let project = Project::of(&source).with("other.rb", "OTHER = 1");
    let traced = |trips: &[&str]| {
        let command = ["run", "--trace", "--method", "Parfait::Dispatch.dispatch", "app.rb", "--"];
        let ran = project.solder(&[&command, trips].concat());
        let count = ran.stderr.lines().count();
        assert_eq!((ran.stdout.as_str(), count > 0), ("Integer\n", true), "{}", ran.stderr);
        count
    };
    assert_eq!(traced(&["a"; 3]), traced(&["a"; 9]));
}

fn a_loop_after_a_require_sends_nothing() {
    assert_sends_nothing("require_relative 'other'\nrequire 'strscan'", "Array.new(i) { _1 * 2 }.sum + OTHER");
}

fn procs_reflection_and_records_send_nothing() {
    let preamble = "module Unused; refine(String) { def shout = upcase }; end
        using Unused
        Point = Data.define(:x, :y)
        class Bag
          include Enumerable
          SIZE = 2
          def each = [1, 2].each { yield _1 }
          define_method(:size) { self.class::SIZE }
        end
        step = ->(x) { x + 1 }
        bag = Bag.new";
    assert_sends_nothing(
        preamble,
        "step.(i) + bag.size + bag.count(&:odd?) + Point.new(y: i, x: 1).y + Point.new(*[i, 2]).x",
    );
}
