# frozen_string_literal: true

# `wait`, `wait_readable` and their kin belong to IO itself, so there is nothing to load.
