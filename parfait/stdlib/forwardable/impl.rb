# frozen_string_literal: true

# The part of Forwardable that each Ruby engine supplies. Before Ruby 4.0, CRuby's is built on RubyVM.
module Forwardable
  def self._valid_method?(method) = method.match?(/\A[[:alpha:]_][[:word:]]*[?!]?\z/)

  def self._compile_method(source, file, line)
    eval(source, nil, file, line) # rubocop:disable Security/Eval
  end
end
