COUNTED = $loads = ($loads || 0) + 1
