raise "attempt #{$attempts = ($attempts || 0) + 1}"
