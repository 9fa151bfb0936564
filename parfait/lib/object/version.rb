# frozen_string_literal: true

RUBY_ENGINE = "solder"
RUBY_ENGINE_VERSION = "0.1.0"
RUBY_VERSION = "4.0.0"
RUBY_PATCHLEVEL = 0
RUBY_RELEASE_DATE = "2025-12-25"
RUBY_REVISION = "solder"
RUBY_PLATFORM = Risc::WORD_BITS == 32 ? "arm-linux-eabihf" : "aarch64-linux"
RUBY_COPYRIGHT = "solder - Copyright (C) the solder authors"
RUBY_DESCRIPTION = "#{RUBY_ENGINE} #{RUBY_ENGINE_VERSION} (Ruby #{RUBY_VERSION}) [#{RUBY_PLATFORM}]".freeze
