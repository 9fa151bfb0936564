# frozen_string_literal: true

require_relative "../cgi/escape"

class ERB
  module Escape
    module_function

    def html_escape(object) = CGI.escapeHTML(object.to_s)
  end
end
