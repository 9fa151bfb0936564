//! What programs are made of. `<x>` stands for a production of the sort `x`.
//!
//! Values cannot grow fast and loops are short, so every program ends soon. Variables mostly keep
//! their sort, which is what inference expects; now and then they do not.

pub struct Sort {
    pub letter: char,
    /// These have no further productions, but for other leaves.
    pub leaves: &'static [&'static str],
    pub branches: &'static [&'static str],
}

#[rustfmt::skip]
pub const SORTS: &[Sort] = &[
    Sort { letter: 'k', leaves: &["0", "1", "2", "3", "5", "7", "13", "(-1)", "(-4)", "31", "100"], branches: &[] },
    Sort {
        letter: 'K',
        leaves: &[
            "1073741823", "1073741824", "(-1073741824)", "(-1073741825)", "2147483647", "4294967296", "46341", "MASK",
            "4611686018427387903", "(-4611686018427387904)", "9223372036854775808", "WIDE_MASK", "1103515245", "536870912",
        ],
        branches: &[],
    },
    Sort { letter: 'I', leaves: &["i", "j", "k", "k", "@i", "$total"], branches: &[] },
    Sort { letter: 'F', leaves: &["x", "y", "@x"], branches: &[] },
    Sort { letter: 'A', leaves: &["a", "b", "@a"], branches: &[] },
    Sort { letter: 'O', leaves: &["o", "q"], branches: &[] },
    Sort {
        letter: 'i',
        leaves: &["<I>", "<I>", "<I>", "<I>", "<k>", "<k>", "<K>", "e", "e", "round"],
        branches: &[
            "(<i> + <i>)", "(<i> - <i>)", "(<i> * <k>)", "((<i> * <i>) % 1000000007)", "((<i> * <K> + <k>) & MASK)",
            "((<i> * <i>) & WIDE_MASK)", "(<i> / 3)", "(<i> / -2)", "(<i> % 7)", "(<i> % <K>)", "(<i> & <i>)", "(<i> | <i>)",
            "(<i> ^ <i>)", "(<i> << 5)", "(<i> >> <k>)", "((<i> << 29) & MASK)", "(-<i>)", "(~<i>)", "<i>.abs", "<i>.succ",
            "(<c> ? <i> : <i>)", "[<i>, <i>].max", "[<i>, <i>, <i>].min", "<i>.clamp(-5, 1073741830)", "(<i> <=> <i>)",
            "<a>.size", "(<a>[<i> % 5] || 0)", "(<a>[<k>] || 1)", "(<a>.last || 2)", "<a>.sum", "<a>.count { |e| <c> }",
            "<a>.inject(<i>) { |sum, e| sum + <i> }", "<a>.sum { |e| <i> }", "(<a>.find { |e| <c> } || 3)", "<O>.n",
            "<o>.weight", "<o>.weight(<k>)", "(<O> + <o>).n", "h.fetch(<k>, <i>)", "h[:key]", "twice(<i>) { |e| <i> }",
            "pick(<i>, <i>, <i>, last: <c>)", "pick(*<a>, <i>)", "later.call(<i>)", "(i += <k>)", "(<f>.clamp(-1e10, 1e10).to_i)",
            "(begin; <i> / (<i> & 1); rescue ZeroDivisionError; <i>; end)", "catch(:out) { <a>.each { |e| throw :out, e if <c> }; 0 }",
            "(case <v> when Integer then <i> when Float, nil then <i> else <i> end)", "(case <a>; in [e, _] then e; in [e, *] then e + 1; else 0; end)",
            "(1..3).sum { |e| <i> }", "(<a>.each_with_index.map { |e, index| e + index }.first || 0)", "<s>.size",
        ],
    },
    Sort {
        letter: 'f',
        leaves: &["<F>", "<F>", "<F>", "0.5", "(-0.0)", "1e15", "3.25", "<O>.f"],
        branches: &[
            "(<f> + <f>)", "(<f> - <i>)", "(<i> * 0.25)", "(<f> * <f>)", "(<f> / <f>)", "(<i> + <f>)", "(-<f>)", "<f>.abs",
            "Math.sqrt(<f>.abs)", "<i>.to_f", "(<c> ? <f> : <f>)", "(<c> ? <f> : <k>)", "<a>.inject(<f>) { |sum, e| sum + e }",
            "<a>.sum { |e| e * <f> }", "twice(<f>) { |value| value * <f> }",
        ],
    },
    Sort {
        letter: 'c',
        leaves: &["(round == 2)", "(round > 0)", "<I>.even?", "(<I> < <I>)", "v", "e.odd?"],
        branches: &[
            "(<i> < <i>)", "(<i> >= <i>)", "(<i> == <i>)", "(<i> != <v>)", "(<f> < <f>)", "(<f> >= <i>)", "(<f> == <f>)", "<i>.zero?",
            "(<c> && <c>)", "(<c> || <c>)", "(!<c>)", "<a>.empty?", "<a>.include?(<i>)", "<a>.any? { |e| <c> }", "<v>.nil?",
            "(Shape === <v>)", "<O>.equal?(<O>)", "(<a> == <a>)", "h.key?(<i>)", "<a>.each_cons(2).all? { |e, other| e <= other }",
        ],
    },
    Sort {
        letter: 'a',
        leaves: &["<A>", "<A>", "<A>", "[]", "[<I>, <k>]"],
        branches: &[
            "[<i>, <i>, <i>]", "<a>.map { |e| <i> }", "<a>.select { |e| <c> }", "<a>.reverse", "(<a> + <a>).first(6)", "<a>.drop(1)",
            "Array.new(3) { |e| <i> }", "<a>.sort_by { |e| -e }", "<a>.map.with_index(1) { |e, index| e * index }", "<a>.dup",
            "<a>.filter_map { |e| <i> if <c> }", "<a>.zip(<a>).map { |e, other| e + (other || 0) }", "Shape.new(<i>).map { |e| <i> }",
            "<a>.each_slice(2).map(&:sum)", "(0...3).map { |e| <i> }", "<a>.map(&:abs)", "[*<a>, <i>].last(5)",
        ],
    },
    Sort {
        letter: 'o',
        leaves: &["<O>"],
        branches: &[
            "Shape.new(<i>)", "Square.new(<i>, <f>)", "Ring.new(<i>, <f>, v: <k>)", "Dot.new(<i>)", "Pair.new(<i>, <f>, nil)",
            "(<O> + <O>)", "<o>.bump(by: <k>)", "(<c> ? <o> : <o>)", "<O>.dup",
        ],
    },
    Sort { letter: 's', leaves: &["\"text\"", "\"#{<I>}\""], branches: &["\"#{<i>}:#{<f>}\"", "(<s> + <s>)", "<i>.to_s"] },
    Sort { letter: 'v', leaves: &["v", "v", "nil", ":name", "true"], branches: &["<i>", "<f>", "<a>", "<o>", "<s>", "<c>"] },
    Sort {
        letter: 'S',
        leaves: &["<I> += <k>", "show(<I>)", "show(<F>)", "<F> += 0.5", "i, j = j, i"],
        branches: &[
            "<I> = <i>", "<I> = <i>", "<I> += <i>", "<I> ^= <i>", "<F> = <f>", "<F> += <f>", "<A> = <a>", "<O> = <o>", "v = <v>",
            "show(<i>)", "show(<v>)", "i, j = <i>, <i>", "i, j = *<a>, 1, 2", "<A> << <i> if a.size + b.size + @a.size < 20",
            "<A>[<i> % 2] = <i> if [a, b, @a].none?(&:empty?)", "<A>.pop", "<A>.shift", "<O>.n = <i>", "<O>.f += <f>", "<O>.v = <k>",
            "h[<k>] = <i>", "h[:key] += <i>", "later = keep { |e| <I> += e }", "(m = <i>; later = ->(e) { m += e; <I> + m })",
            "if <c>\n<B>\nelse\n<B>\nend", "if <c>\n<B>\nend", "3.times do |e|\n<L>\nend", "<a>.first(4).each do |e|\n<L>\nend",
            "<A>.each_with_index do |e, index|\n<L>\nbreak if index > 3\nend", "2.downto(0) do |e|\n<L>\nend", "(1..3).each do |e|\n<L>\nend",
            "1.step(7, 3) do |e|\n<L>\nend", "Shape.new(<i>).each do |e|\n<L>\nend", "proc { |e|\nwhile (e += 1) < 4\n<W>\nend\n}.call(0)",
            "count = 0\nuntil (count += 1) > 3\n<I> += <i>\n<F> += <f>\nend", "begin\n<B>\nrescue StandardError => error\nshow(error.class)\n<S>\nend",
            "begin\n<B>\nensure\n<I> += 1\nshow([i, j, x])\nend", "<R> if round == 2 && <c>", "return <i> if round == 1 && <c>",
            "begin\n<S>\nraise IndexError if <c>\n<S>\nrescue IndexError\n<S>\nend",
        ],
    },
    Sort {
        letter: 'R',
        leaves: &[
            "<I> = 2.5", "<F> = 3", "<I> = nil", "<A>.freeze", "<O>.freeze", "<A> << 1.5", "<I> = Rational(1, 3)", "<O>.n = 0.25",
            "<O>.define_singleton_method(:weight) { |*| 77 }", "Square.define_method(:weight) { |scale = 1| n - scale }",
            "<O>.instance_variable_set(:@late, 1)", "<O>.extend(Comparable)", "<A>.clear", "<A> = (1..2)",
        ],
        branches: &[],
    },
    Sort { letter: 'B', leaves: &["<S>"], branches: &["<S>\n<S>", "<S>\n<S>\n<S>"] },
    Sort { letter: 'L', leaves: &["<S>"], branches: &["<B>", "<B>", "<S>\nbreak if <c>\n<S>", "next if <c>\n<B>"] },
    Sort { letter: 'W', leaves: &["<S>"], branches: &["<B>", "<S>\nbreak if <c>"] },
];
