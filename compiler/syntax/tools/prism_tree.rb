# frozen_string_literal: true

require "prism"

# Prints Prism's tree of a program on one line, as src/sexp.rs prints ours with `{:#}`.
#
# Each method is named for the type of node that it prints. Where our tree has one form for several
# of Prism's, such as `if` and `unless`, the difference is settled here.
class PrismTree
  ESCAPES = { "\t" => "\\t", "\n" => "\\n", "\r" => "\\r", "\\" => "\\\\", '"' => '\\"' }.freeze
  SPELT_OUT = %i[true false self source_file source_line source_encoding forwarding_arguments
                 instance_variable_read class_variable_read global_variable_read].freeze
  ASSIGNMENT = /_(?:(or|and|operator)_)?write_node\z/

  def initialize(result)
    @result = result
  end

  def to_s
    first, rest = @result.value.statements.body.partition { it.type == :pre_execution_node }
    statements = first.map { hoisted(it) } + all(rest)
    list("program", data, locals(@result.value.locals), sequence(statements))
  end

  private

  def hoisted(node)
    first, rest = (node.statements&.body || []).partition { it.type == :pre_execution_node }
    sequence(first.map { hoisted(it) } + all(rest))
  end

  def data
    location = @result.data_loc or return
    list("data", location.start_offset + location.slice.b[/.*\n?/].bytesize)
  end

  def list(head, *items) = "(#{[head, *items.flatten.compact].map { it.to_s.b }.join(" ")})"
  def at(node, head) = "#{head.to_s.b}@#{node.start_offset}"
  def form(node, head, *items) = list(at(node, head), items)
  def all(nodes) = nodes.map { show(it) }
  def maybe(node) = node ? show(node) : "_"
  def body(node) = node ? show(node) : "nil"
  def sequence(items) = items.size > 1 ? list("seq", items) : items.first || "nil"
  def arguments(node) = all(node.arguments&.arguments || [])
  def labelled(head, node) = node && list(head, show(node))

  def locals(names, implicit = [])
    names = implicit | names.map(&:to_s)
    list("locals", names) unless names.empty?
  end

  def quote(bytes)
    %("#{bytes.b.gsub(/[^ -~]|["\\]/n) { ESCAPES[it] || format('\\x%02x', it.ord) }}")
  end

  def show(node)
    return unless node
    return assignment(node) if ASSIGNMENT.match?(node.type) && node.type != :match_write_node
    return at(node, node.slice) if SPELT_OUT.include?(node.type[0...-5].to_sym)

    send(node.type, node)
  end

  # Literals

  def nil_node(_) = "nil"
  def integer(value) = value.bit_length < 64 ? value : "#{"-" if value.negative?}0x#{value.abs.to_s(16)}"
  def integer_node(node) = at(node, integer(node.value))
  def imaginary_node(node) = form(node, "imaginary", show(node.numeric).sub(/@\d+/, "@#{node.start_offset}"))

  def float_node(node)
    text = node.value.to_s
    text = format("%.1f", node.value) if text.end_with?("e+15")
    at(node, text.sub("Infinity", "inf").sub(".0e", "e").sub(/e\+?(-?)0*/, 'e\1'))
  end

  # Our tree keeps the fraction as it was written, so Prism's is scaled up to match.
  def rational_node(node)
    denominator = 10**node.slice[/\.(.*?)r/, 1].to_s.delete("_").size
    form(node, "rational", integer((node.value * denominator).to_i), integer(denominator))
  end

  # A literal's pieces: Strings for its text, joined where they meet, and nodes for its code.
  def pieces(node)
    found = case node
            when Prism::EmbeddedStatementsNode, Prism::EmbeddedVariableNode then [node]
            else node.respond_to?(:parts) ? node.parts.flat_map { pieces(it) } : [node.unescaped.b]
            end
    found.reject { it == "" }.chunk_while { _1.is_a?(String) && _2.is_a?(String) }.map { it.inject(:+) }
  end

  def parts(node) = pieces(node).map { it.is_a?(String) ? quote(it) : list("code", show(it)) }
  def embedded_statements_node(node) = body(node.statements)
  def embedded_variable_node(node) = show(node.variable)

  def text(node, head, prefix)
    found = pieces(node)
    found.all?(String) ? at(node, prefix + quote(found.join)) : form(node, head, parts(node))
  end

  def string_node(node) = text(node, "string", "")
  def symbol_node(node) = text(node, "symbol", ":")
  def x_string_node(node) = form(node, "command", parts(node))

  def regular_expression_node(node)
    flags = { i: node.ignore_case?, m: node.multi_line?, x: node.extended?, o: node.once?,
              n: node.ascii_8bit?, e: node.euc_jp?, s: node.windows_31j?, u: node.utf_8? }
    form(node, "regexp", parts(node), flags.select { _2 }.keys)
  end

  def match_last_line_node(node) = form(node, "match-last-line", regular_expression_node(node))

  alias interpolated_string_node string_node
  alias interpolated_symbol_node symbol_node
  alias interpolated_x_string_node x_string_node
  alias interpolated_regular_expression_node regular_expression_node
  alias interpolated_match_last_line_node match_last_line_node

  def array_node(node) = elements(node.elements)

  def elements(nodes)
    list("array", nodes.map do |node|
      node.type == :keyword_hash_node && node.elements.any?(Prism::AssocNode) ? hash_node(node) : show(node)
    end)
  end

  def hash_node(node) = form(node, "hash", all(node.elements))
  def keyword_hash_node(node) = form(node, "keywords", all(node.elements))
  def assoc_node(node) = list("=>", show(node.key), show(node.value))
  def assoc_splat_node(node) = list("**", show(node.value))
  def implicit_node(node) = show(node.value).sub(/\A\(call(@\S+ \S+) _/n, '(vcall\1')
  def range_node(node) = form(node, "range", maybe(node.left), node.operator, maybe(node.right))
  def flip_flop_node(node) = form(node, "flip-flop", body(node.left), node.operator, body(node.right))

  # Variables and assignment

  def local_variable_read_node(node) = form(node, "local", node.name)
  def it_local_variable_read_node(node) = form(node, "local", "<it>")
  def numbered_reference_read_node(node) = form(node, "group", node.number)
  def back_reference_read_node(node) = form(node, "group", node.name[1])
  def constant_read_node(node) = at(node, node.name)
  def constant_path_node(node) = node.parent ? form(node, "::", show(node.parent), node.name) : at(node, constant(node))
  def shareable_constant_node(node) = show(node.write)

  def constant(node)
    return node.name unless node.respond_to?(:parent)

    node.parent ? list("::", show(node.parent), node.name) : "::#{node.name}"
  end

  def assignment(node)
    kind = node.type[ASSIGNMENT, 1]
    sign = kind == "operator" ? node.binary_operator : { "or" => "||", "and" => "&&" }[kind]
    form(node, "#{sign}=", target(node), show(node.value))
  end

  def target(node, arguments = nil)
    case node.type
    when /\Amulti_/ then list("targets", [*node.lefts, node.rest, *node.rights].compact.map { target(it) })
    when :implicit_rest_node then nil
    when :splat_node then list("*", node.expression && target(node.expression))
    when /\Aconstant_path_/ then constant(node.respond_to?(:target) ? node.target : node)
    when /\A(call|index)_/ then call_target(node, arguments)
    else node.name
    end
  end

  def call_target(node, indices)
    if node.type.start_with?("index") || node.call_operator_loc.nil?
      return list("index@#{node.opening_loc.start_offset}", show(node.receiver), indices || arguments(node))
    end

    head = "#{"safe-" if node.safe_navigation?}attribute@#{node.message_loc.start_offset}"
    list(head, node.message, show(node.receiver))
  end

  def match_write_node(node) = form(node, "match-assign", node.targets.map(&:name), show(node.call))

  # Calls

  def call_node(node)
    if node.attribute_write?
      *indices, value = arguments(node)
      return form(node, "=", target(node, indices), value)
    end
    offsets = "@#{node.start_offset}:#{(node.message_loc || node.opening_loc).start_offset}"
    return list("vcall#{offsets}", node.name) if node.variable_call?

    parenthesized = node.opening == "(" && !(node.message == "not" && node.name == :!)
    head = "#{"safe-" if node.safe_navigation?}call#{"()" if parenthesized}#{offsets}"
    list(head, node.name, maybe(node.receiver), arguments(node), show(node.block))
  end

  def super_node(node) = form(node, "super", arguments(node), show(node.block))
  def forwarding_super_node(node) = form(node, "zsuper", show(node.block))
  def yield_node(node) = form(node, "yield", arguments(node))
  def splat_node(node) = form(node, "*", show(node.expression))
  def block_argument_node(node) = list("&", show(node.expression))
  def lambda_node(node) = block_node(node, "lambda")

  def block_node(node, head = "block")
    implicit = case node.parameters
               when Prism::ItParametersNode then ["<it>"]
               when Prism::NumberedParametersNode then (1..node.parameters.maximum).map { "_#{it}" }
               else []
               end
    parameters = implicit.empty? ? show(node.parameters&.parameters) : list("parameters", implicit)
    form(node, head, parameters, locals(node.locals, implicit), body(node.body))
  end

  def parameters_node(node)
    list("parameters", node.requireds.map { target(it) }, all(node.optionals), show(node.rest),
         node.posts.map { target(it) }, all(node.keywords), show(node.keyword_rest), show(node.block))
  end

  def optional_parameter_node(node) = list("optional", node.name, show(node.value))
  def rest_parameter_node(node) = list("*", node.name)
  def implicit_rest_node(_) = ","
  def required_keyword_parameter_node(node) = list("keyword", node.name)
  def optional_keyword_parameter_node(node) = list("keyword", node.name, show(node.value))
  def keyword_rest_parameter_node(node) = list("**", node.name)
  def no_keywords_parameter_node(_) = "**nil"
  def block_parameter_node(node) = list("&", node.name)
  def forwarding_parameter_node(_) = "..."

  # Control flow

  def statements_node(node) = sequence(all(node.body))
  def parentheses_node(node) = list("seq", all(node.body.is_a?(Prism::StatementsNode) ? node.body.body : [node.body]))
  def and_node(node) = form(node, "and", show(node.left), show(node.right))
  def or_node(node) = form(node, "or", show(node.left), show(node.right))
  def defined_node(node) = form(node, "defined?", show(node.value))
  def else_node(node) = body(node.statements)
  def if_node(node) = form(node, "if", show(node.predicate), body(node.statements), maybe(node.subsequent))
  def unless_node(node) = form(node, "if", show(node.predicate), maybe(node.else_clause), body(node.statements))
  def for_node(node) = form(node, "for", target(node.index), show(node.collection), body(node.statements))
  def when_node(node) = list("when", all(node.conditions), body(node.statements))
  def rescue_modifier_node(node) = list("begin", show(node.expression), list("rescue", show(node.rescue_expression)))
  def redo_node(node) = form(node, "redo")
  def retry_node(node) = form(node, "retry")
  def post_execution_node(node) = form(node, "END", body(node.statements))

  def case_node(node)
    form(node, "case", maybe(node.predicate), all(node.conditions), labelled("else", node.else_clause))
  end

  def while_node(node)
    form(node, node.keyword, ("body-first" if node.begin_modifier?), show(node.predicate), body(node.statements))
  end

  def begin_node(node)
    list("begin", body(node.statements), show(node.rescue_clause), labelled("else", node.else_clause),
         node.ensure_clause && list("ensure", body(node.ensure_clause.statements)))
  end

  def rescue_node(node)
    reference = node.reference && list("=>", target(node.reference))
    [list("rescue", all(node.exceptions), reference, body(node.statements)), show(node.subsequent)]
  end

  def return_node(node)
    value = case node.arguments&.arguments
            in nil then nil
            in [Prism::KeywordHashNode => pairs] then hash_node(pairs)
            in [only] if only.type != :splat_node then show(only)
            in several then elements(several)
            end
    form(node, node.keyword, value)
  end

  alias until_node while_node
  alias case_match_node case_node
  alias break_node return_node
  alias next_node return_node

  # Definitions

  def scope(node) = [locals(node.locals), body(node.body)]
  def def_node(node) = form(node, "def", node.name, labelled("on", node.receiver), show(node.parameters), scope(node))
  def class_node(node) = form(node, "class", constant(node.constant_path), labelled("<", node.superclass), scope(node))
  def module_node(node) = form(node, "module", constant(node.constant_path), scope(node))
  def singleton_class_node(node) = form(node, "singleton-class", show(node.expression), scope(node))
  def alias_method_node(node) = form(node, "alias", show(node.new_name), show(node.old_name))
  def alias_global_variable_node(node) = form(node, "alias", node.new_name.slice, node.old_name.slice)
  def undef_node(node) = form(node, "undef", all(node.names))

  # Patterns

  def match_predicate_node(node) = form(node, "matches?", show(node.value), pattern(node.pattern))
  def match_required_node(node) = form(node, "matches!", show(node.value), pattern(node.pattern))

  def in_node(node)
    guarded = node.pattern
    return list("in", pattern(guarded), body(node.statements)) unless guarded in Prism::IfNode | Prism::UnlessNode

    guard = list(guarded.type[0...-5], show(guarded.predicate))
    list("in", pattern(guarded.statements.body.first), guard, body(node.statements))
  end

  def pattern(node)
    case node
    when Array then node.map { pattern(it) }
    when Prism::ParenthesesNode then pattern(node.body)
    when Prism::ImplicitNode then pattern(node.value)
    when Prism::ImplicitRestNode then "(*)"
    when Prism::SplatNode then list("*", node.expression&.name)
    when Prism::AssocSplatNode then list("**", node.value&.name)
    when Prism::AssocNode then list("=>", ":#{quote(pieces(node.key).join)}", pattern(node.value))
    else show(node)
    end
  end

  def local_variable_target_node(node) = list("bind", node.name)
  def capture_pattern_node(node) = list("bind", node.target.name, pattern(node.value))
  def alternation_pattern_node(node) = list("|", pattern([node.left, node.right]))
  def pinned_variable_node(node) = show(node.variable)
  def pinned_expression_node(node) = list("seq", show(node.expression))
  def hash_pattern_node(node) = list("hash-pattern", maybe(node.constant), pattern([node.elements, node.rest]))

  def array_pattern_node(node)
    list("array-pattern", maybe(node.constant), pattern([node.requireds, node.rest, node.posts]))
  end

  def find_pattern_node(node)
    list("find-pattern", maybe(node.constant), pattern([node.left, node.requireds, node.right]))
  end
end
