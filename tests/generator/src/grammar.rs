//! What programs are made of. `<x>` stands for a production of the sort `x`.
//!
//! Values cannot grow fast and loops are short, so every program ends soon. Variables mostly keep
//! their sort, which is what inference expects; now and then they do not.
//!
//! | Aim                                     | Sorts              |
//! | --------------------------------------- | ------------------ |
//! | Values at the edges of a representation | `K`, `G`           |
//! | Slots and Arrays that change Type       | `R`                |
//! | Aliasing                                | `Y`                |
//! | Closures                                | `C`                |
//! | Jumps through `ensure`                  | `E`, and `L`'s own |
//! | Redefinition in the middle of a loop    | `D`                |
//! | Mutation during iteration               | `M`, `m`           |

pub struct Sort {
    pub letter: char,
    /// These have no further productions, but for other leaves. The first is the simplest.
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
            "(-2147483648)", "2147483648", "4294967295", "9007199254740993", "4611686018427387904", "(-4611686018427387905)",
            "9223372036854775807", "(-9223372036854775808)", "18446744073709551616", "3037000500", "32768", "65535",
        ],
        branches: &[],
    },
    Sort {
        letter: 'G',
        leaves: &["0.0", "1073741824.0", "(-2147483648.5)", "9007199254740992.0", "4611686018427387904.0", "1e308", "5e-324", "Float::INFINITY"],
        branches: &[],
    },
    Sort { letter: 'T', leaves: &["s", "t", "@s"], branches: &[] },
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
            "(<K> + <k>)", "(<K> - <I>)", "(<i> / <K>)", "(<K> / (<i> | 1))", "<i>.divmod(<i> | 1)[<k> & 1]", "<i>.remainder(<i> | 1)",
            "((<i> & 0xffff) << (<i> & 63))", "(<i> >> (<i> & 127))", "(<i> << <k> >> 40)", "<i>[<i> & 63]", "<i>.bit_length", "((<i> % 99) ** 5)",
            "(<i> & 0xff)", "(<i> % 1024)", "(<i> / 16)", "<i>.pred", "<f>.clamp(-1e19, 1e19).floor", "<f>.clamp(-5e9, 5e9).round",
            "(<T>.getbyte(<i> % 9) || 0)", "(<A>[<I>.clamp(-9, 9)] || 5)", "(<a>.min || 0)", "(<a>.index(<i>) || -1)", "h.size", "LIMIT", "Shape.count",
            "descend(<k> & 3, <i>)", "first_even(<a>) { |e| <i> }", "(<v>.then { |value| value.is_a?(Integer) ? value : <i> })", "(<O>.v&.to_s&.size || 0)",
            "<O>.send(round.even? ? :n : :weight)", "(<I> = <i>)", "(<I> + (<I> = <i>))", "guarded { <i> }", "Value.new(<i>, <f>).with(f: 1).n",
            "(case <i> when 0, 1 then <i> when 2..9 then <k> when <K> then 1 else <i> end)", "(case {n: <v>}; in {n: Integer => e} then e; else <i>; end)",
            "(case (<c> ? <o> : Value.new(<i>, <f>)); in {v: nil, n: 0} then <i>; in Value[e, _] then e; in {f: Float, n: e} then e + 1; else <i>; end)",
        ],
    },
    Sort {
        letter: 'f',
        leaves: &["<F>", "<F>", "<F>", "0.5", "(-0.0)", "1e15", "3.25", "<O>.f", "<G>"],
        branches: &[
            "(<f> + <f>)", "(<f> - <i>)", "(<i> * 0.25)", "(<f> * <f>)", "(<f> / <f>)", "(<i> + <f>)", "(-<f>)", "<f>.abs",
            "Math.sqrt(<f>.abs)", "<i>.to_f", "(<c> ? <f> : <f>)", "(<c> ? <f> : <k>)", "<a>.inject(<f>) { |sum, e| sum + e }",
            "<a>.sum { |e| e * <f> }", "twice(<f>) { |value| value * <f> }", "(<f> % 2.5)", "<i>.fdiv(<i>)", "(<i> / <f>)", "(<F> = <f>)", "guarded { <f> }",
        ],
    },
    Sort {
        letter: 'c',
        leaves: &["(round == 2)", "(round > 0)", "<I>.even?", "(<I> < <I>)", "v", "e.odd?"],
        branches: &[
            "(<i> < <i>)", "(<i> >= <i>)", "(<i> == <i>)", "(<i> != <v>)", "(<f> < <f>)", "(<f> >= <i>)", "(<f> == <f>)", "<i>.zero?",
            "(<c> && <c>)", "(<c> || <c>)", "(!<c>)", "<a>.empty?", "<a>.include?(<i>)", "<a>.any? { |e| <c> }", "<v>.nil?",
            "(Shape === <v>)", "<O>.equal?(<O>)", "(<a> == <a>)", "h.key?(<i>)", "<a>.each_cons(2).all? { |e, other| e <= other }",
            "(<i> == <f>)", "(<K> > <f>)", "(!(<f> <= <f>))", "(<I> > <K>)", "<i>.between?(<k>, <K>)", "(<i> & <K> == 0)", "<T>.equal?(<T>)",
            "(<s> == <s>)", "<O>.respond_to?(:late)", "<O>.frozen?", "<O>.instance_variable_defined?(:@late)", "<i>.eql?(<v>)", "(<k>..<K>).cover?(<i>)",
        ],
    },
    Sort {
        letter: 'a',
        leaves: &["<A>", "<A>", "<A>", "[]", "[<I>, <k>]"],
        branches: &[
            "[<i>, <i>, <i>]", "<a>.map { |e| <i> }", "<a>.select { |e| <c> }", "<a>.reverse", "(<a> + <a>).first(6)", "<a>.drop(1)",
            "Array.new(3) { |e| <i> }", "<a>.sort_by { |e| -e }", "<a>.map.with_index(1) { |e, index| e * index }", "<a>.dup",
            "<a>.filter_map { |e| <i> if <c> }", "<a>.zip(<a>).map { |e, other| e + (other || 0) }", "Shape.new(<i>).map { |e| <i> }",
            "<a>.each_slice(2).map(&:sum)", "(0...3).map { |e| <i> }", "<a>.map(&:abs)", "[*<a>, <i>].last(5)", "(<A>[1, 3] || [])", "<a>.sort", "h.values", "<a>.rotate", "<T>.bytes.first(4)",
            "<i>.divmod(7)", "rest_of(*<a>, <i>)", "<a>.minmax.compact",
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
    Sort { letter: 's', leaves: &["\"text\"", "<T>", "\"#{<I>}\""], branches: &["\"#{<i>}:#{<f>}\"", "(<s> + <s>)[0, 40]", "<i>.to_s", "<T>.dup", "\"#{<T>}#{<T> << \"é\"}\"[0, 40]"] },
    Sort { letter: 'v', leaves: &["v", "v", "nil", ":name", "true"], branches: &["<i>", "<f>", "<a>", "<o>", "<s>", "<c>"] },
    Sort {
        letter: 'S',
        leaves: &["nil", "<I> += <k>", "<I> += <k>", "show(<I>)", "show(<F>)", "<F> += 0.5", "i, j = j, i"],
        branches: &[
            "<I> = <i>", "<I> = <i>", "<I> += <i>", "<I> ^= <i>", "<F> = <f>", "<F> += <f>", "<A> = <a>", "<O> = <o>", "v = <v>",
            "show(<i>)", "show(<v>)", "i, j = <i>, <i>", "i, j = *<a>, 1, 2", "<A> << <i> if a.size + b.size + @a.size < 20",
            "<A>[<i> % 2] = <i> if [a, b, @a].none?(&:empty?)", "<A>.pop", "<A>.shift", "<O>.n = <i>", "<O>.f += <f>", "<O>.v = <k>",
            "h[<k>] = <i>", "h[:key] += <i>", "later = keep { |e| <I> += e }", "(m = <i>; later = ->(e) { m += e; <I> + m })",
            "if <c>\n<B>\nelse\n<B>\nend", "if <c>\n<B>\nend", "3.times do |e|\n<L>\nend", "<a>.first(4).each do |e|\n<L>\nend",
            "<A>.each_with_index do |e, index|\n<L>\nbreak if index > 3\nend", "2.downto(0) do |e|\n<L>\nend", "(1..3).each do |e|\n<L>\nend",
            "1.step(7, 3) do |e|\n<L>\nend", "Shape.new(<i>).each do |e|\n<L>\nend", "proc { |e, turn|\nwhile (turn += 1) < 4\ne += 1\n<W>\nend\n}.call(0, 0)",
            "count = 0\nuntil (count += 1) > 3\n<I> += <i>\n<F> += <f>\nend", "begin\n<B>\nrescue StandardError => error\nshow(error.class)\n<S>\nend",
            "begin\n<B>\nensure\n<I> += 1\nshow([i, j, x])\nend", "<R> if round == 2 && <c>", "return <i> if round == 1 && <c>",
            "begin\n<S>\nraise IndexError if <c>\n<S>\nrescue IndexError\n<S>\nend",
            "<R> if round == 2", "(<R>; <S>) if round == 3", "<D> if round == 2", "<Y>", "<Y>", "<C>", "<C>", "<E>", "<E>", "<M>", "<M>", "<D> if round > 0 && <c>", "3.times do |e|\n<S>\n<D> if e == 1 && round == 2\nshow(<i>)\nend",
            "3.times do |e|\nshow(<i>)\n<R> if e == 1 && round == 2\n<S>\nend", "for e in 0..2\n<L>\nend", "(step = 0; loop do\nbreak if ($fuel -= 1) < -20 || (step += 1) > 2\n<L>\nend)",
            "index = 0\nwhile index < <A>.size\n<I> += (<A>[index] || 0) * <k>\n<m> if <c>\nindex += 1\nend",
            "<k>.then { |by| (<A>.size + 1).times { |at| j ^= <A>[at * 2 - by] || 1 } }", "<K>.then { |by| 20.downto(<k>) { |at| k = by - at * <k> } }",
            "(at = <k>; by = j.abs % 3 + 1; (j = <A>[at - 1] || at + <K>; at += by) while at <= 9)", "17.times { 19.times { <I> += <k> } }",
            "count = <K> - 2\nstop = count + 4\nwhile count < stop\n<I> = (<I> + count) % <K>\ncount += 1\nend", "(<K> - 1).then { |from| from.upto(from + 2) { |e| show(<i>) } }",
            "<T> << <s> if s.size + t.size + @s.size < 99", "<T> = <s>.dup", "v ||= <v>", "v &&= <v>", "show(<a>)", "show(<c>)", "show(<f>)",
        ],
    },
    Sort {
        letter: 'Y',
        leaves: &["<A> = <A>", "<O> = <O>", "<T> = <T>"],
        branches: &[
            "<O> = <O> if <c>\no.n = <i>\nq.n = <i>\nshow(o.n + q.n)", "<A> = <A> if <c>\na[0] = <i>\nb[0] = <i>\nshow(a[0] - b[0])",
            "<O> = <O> if <c>\nx = o.f\nq.f = <f>\nshow(o.f - x)", "held = Shape.new(<i>)\n<O> = held if <c>\nheld.n += 1\n<O>.bump\nshow(held.n)",
            "list = [<i>, <i>]\n<A> = list if <c>\nlist[1] = <i>\n<m>\nshow(list)", "<O>.v = <A>\n<m>\nshow(<O>.v)", "<T> = <T>\n<T>.setbyte(0, 65 + (<i> & 7)) unless [s, t, @s].any?(&:empty?)\nshow([s, t])",
            "grid = [<A>] * 2\ngrid[0][0] = <i>\nshow(grid[1][0])", "swap(<O>, <O>)", "<A>[0], <A>[1] = <i>, <i>", "show([<A>.size, (<m>), <A>.size].values_at(0, 2))",
        ],
    },
    Sort {
        letter: 'C',
        leaves: &["later.call(1)"],
        branches: &[
            "kept = []\n3.times { |e| own = <i>; kept << -> { own += e + <I> } }\nshow(kept.map(&:call) + kept.map(&:call))",
            "kept = []\nfor e in 0..2\nkept << -> { e + <I> }\nend\n<I> = <i>\nshow(kept.map(&:call))", "show(lambda do |e|\n<S>\nreturn <i> if <c>\n<i>\nend.call(<i>))",
            "change = proc { <F> = <f>; <I> = <i> }\n<I> += <i>\nchange.call if <c>\nshow([i, j, k, x, y])", "Shape.hook = proc { <I> += 1; <F> *= 2 }\nshow(<I> + Shape.fire + <I>)",
            "walker = <A>.dup.each\nshow(<A>.first(2).map { |e| e + (walker.next rescue 0) })", "fiber = Fiber.new { 2.times { Fiber.yield(<I> += 1) } }\nshow(<I> + fiber.resume + <I> + fiber.resume)",
            "relay(<i>) do |e, other = 2|\n<L>\nend", "show(->(e, other = <i>, *rest, last: e) { [other, rest, last] }.call(<i>, *<a>))",
        ],
    },
    Sort {
        letter: 'E',
        leaves: &["guarded { <I> += 1 }"],
        branches: &[
            "begin\n<S>\nreturn <i> if <c> && round == 3\n<S>\nensure\n<S>\nend", "catch(:done) do\nbegin\n<S>\nthrow :done if <c>\n<S>\nensure\n<S>\nend\nend",
            "begin\n<S>\nraise KeyError if <c>\n<S>\nrescue KeyError\n<S>\nretry if ($fuel -= 1) > 0\nelse\n<S>\nensure\nshow([i, x, $!.class])\nend",
            "show(guarded do\n<S>\nbreak <i> if <c>\nnext <f> if <c>\n<v>\nend)", "show(-> do\n<S>\nreturn <I>\nensure\n<I> = <i>\nreturn <f> if <c>\nend.call)",
            "begin\nbegin\n<S>\nraise KeyError if <c>\nensure\n<S>\nraise IndexError if <c>\nend\nrescue IndexError => error\nshow([error.class, error.cause.class, i, j, y])\nend",
        ],
    },
    Sort {
        letter: 'M',
        leaves: &["<A>.each { |e| <m> }"],
        branches: &[
            "<A>.each do |e|\n<m> if <c>\n<I> += e\nend", "show(<A>.map { |e| <m> if <c>; <i> })", "<A>.each_index { |e| <m> if <c>; show(<A>[e]) }",
            "show(<A>.select { |e| <m>; <c> })", "<A>.map! { |e| <m> if <c>; e + 1 }", "show(<A>.inject(0) { |sum, e| <m> if <c>; sum + e })", "<A>.reverse_each { |e| <m> if <c>; show(e) }",
            "<A>.size.times { |e| <m> if <c>; <I> += <A>[e] || 1 }", "h.each { |key, e| h.delete(<k>) if <c>; h[key] = <i> if h.key?(key) }", "show(<A>.sum { |e| <m> if <c>; e })",
            "begin\nh.each_value { |e| h[<k>] = e }\nrescue RuntimeError\nshow(h)\nend",
        ],
    },
    Sort {
        letter: 'm',
        leaves: &[
            "<A>.pop", "<A>.shift", "<A>.clear", "(<A> << <K> if ($fuel -= 1) > -9)", "(<A>.unshift(<k>) if ($fuel -= 1) > -9)", "<A>.delete_at(1)",
            "<A>.replace([7, 8])", "(<A>.concat([1] * 9) if ($fuel -= 1) > 0)", "<A>.reverse!", "(<A>[0] = <K>)",
        ],
        branches: &[],
    },
    Sort {
        letter: 'D',
        leaves: &[
            "Shape.class_eval { def weight(scale = 5) = @n - scale }", "Square.prepend(Heavier)", "Dot.include(Heavier)", "<O>.extend(Heavier)",
            "(Square.remove_method(:weight) if Square.method_defined?(:weight, false))", "Ring.alias_method(:weight, :hash_of)",
            "Shape.define_method(:n) { @n + 1 }", "Shape.attr_accessor(:late)", "(def twice(value) = yield(value) - 1)", "(def Shape.count = 9)",
            "Object.const_set(:LIMIT, Object.send(:remove_const, :LIMIT) + 1)", "Integer.class_eval { def ^(other) = self - other }",
            "Integer.define_method(:abs) { self & 255 }", "Float.class_eval { def -(other) = 1.5 }", "Array.class_eval { def drop(_) = [4] }",
            "Pair.class_eval { def f = 0.125 }", "Value.define_method(:deconstruct) { [7, n] }", "Ring.class_eval { def initialize(n, *, **) = (@f = 2.0; @extra = []; @late = @n = n) }",
        ],
        branches: &[],
    },
    Sort {
        letter: 'R',
        leaves: &[
            "<I> = 2.5", "<F> = 3", "<I> = nil", "<A>.freeze", "<O>.freeze", "<A> << 1.5", "<I> = Rational(1, 3)", "<O>.n = 0.25",
            "<O>.define_singleton_method(:weight) { |*| 77 }", "Square.define_method(:weight) { |scale = 1| n - scale }",
            "<O>.instance_variable_set(:@late, 1)", "<O>.extend(Comparable)", "<A>.clear", "<A> = (1..2)",
            "<O>.n = <K>", "<O>.f = <K>", "<O>.f = 1r", "<A>[0] = 0.5", "<A>[1] = nil", "<A> << \"text\"", "<A>.map!(&:to_f)", "h[:key] = 0.5", "<F> = <K>",
            "(<O>.remove_instance_variable(:@v) rescue nil)", "<O> = Dot.new(0.5, 3)", "<T>.freeze", "<A> = Stack.new([3, 4])",
        ],
        branches: &[],
    },
    Sort { letter: 'B', leaves: &["<S>"], branches: &["<S>\n<S>", "<S>\n<S>\n<S>"] },
    Sort { letter: 'L', leaves: &["<S>"], branches: &[
        "<B>", "<B>", "<S>\nbreak if <c>\n<S>", "next if <c>\n<B>", "begin\n<S>\nbreak if <c>\nensure\n<S>\nend", "begin\nnext if <c>\n<S>\nensure\n<S>\nend",
        "<S>\nredo if <c> && ($fuel -= 1) > 0", "begin\nraise KeyError if <c>\n<S>\nensure\nnext if $! || <c>\nend",
    ] },
    Sort { letter: 'W', leaves: &["<S>"], branches: &["<B>", "<S>\nbreak if <c>"] },
    // A case: `%` is its number.
    Sort {
        letter: 'P',
        leaves: &[""],
        branches: &[
            "class Case%\ndef run(round)\n<Q>\nend\nend\nrounds { |round| Case%.new.run(round) }",
            "class Case%\ndef run(round)\n<Q>\nend\nend\ncase% = Case%.new\nrounds { |round| case%.run(round) }",
            "module Case%\ndef self.run(round)\n<Q>\nend\nend\nrounds { |round| Case%.run(round) }",
            "def case%(round)\n<Q>\nend\nrounds { |round| case%(round) }",
            "rounds(&lambda do |round|\n<Q>\nend)",
        ],
    },
    Sort {
        letter: 'Q',
        leaves: &["nil"],
        branches: &[
            "i, j, k, @i, x, y, @x = <k>, <K>, 2, <k>, 1.5, 0.25, 2.0\na, b, @a = [1, 2, 3], [round], [5, -6]\ns, t, @s = +\"ab\", round.to_s, +\"\"\n\
             o, q, h, v, e = Shape.new(3), Square.new(round), { key: 1 }, nil, 4\nlater = ->(value) { value }\n\
             <S>\n<B>\n<S>\n[i, j, k, x, y, a, b, o, q, h, v, s, t]",
        ],
    },
];
