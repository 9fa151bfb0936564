Lazy::Present = :loaded
