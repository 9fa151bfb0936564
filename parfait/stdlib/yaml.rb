# frozen_string_literal: true

require_relative "psych"

YAML = Psych
