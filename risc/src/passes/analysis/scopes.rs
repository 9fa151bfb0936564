//! A dominator tree that grows as blocks are visited, so that it never counts an edge that has
//! turned out to be dead. What is learnt in a scope holds in all the scopes inside it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scope(u32);

impl Scope {
    pub const ROOT: Scope = Scope(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy)]
struct Node {
    parent: Scope,
    /// A farther ancestor. The distances are skew-binary, so any ancestor is a logarithmic walk away.
    skip: Scope,
    depth: u32,
}

pub struct Scopes {
    nodes: Vec<Node>,
}

impl Scopes {
    pub fn new() -> Scopes {
        Scopes { nodes: vec![Node { parent: Scope::ROOT, skip: Scope::ROOT, depth: 0 }] }
    }

    pub fn add(&mut self, parent: Scope) -> Scope {
        let first = self.node(parent);
        let second = self.node(first.skip);
        let is_even = first.depth - second.depth == second.depth - self.node(second.skip).depth;
        self.nodes.push(Node { parent, skip: if is_even { second.skip } else { parent }, depth: first.depth + 1 });
        Scope(self.nodes.len() as u32 - 1)
    }

    pub fn parent(&self, scope: Scope) -> Scope {
        self.node(scope).parent
    }

    /// A scope encloses itself. Each is newer than those that enclose it.
    pub fn encloses(&self, outer: Scope, mut inner: Scope) -> bool {
        while inner.0 > outer.0 {
            let node = self.node(inner);
            inner = if node.skip.0 >= outer.0 { node.skip } else { node.parent };
        }
        inner == outer
    }

    /// The innermost scope that encloses both.
    pub fn common(&self, left: Scope, right: Scope) -> Scope {
        let depth = self.node(left).depth.min(self.node(right).depth);
        let (mut left, mut right) = (self.ancestor(left, depth), self.ancestor(right, depth));
        while left != right {
            let (first, second) = (self.node(left), self.node(right));
            (left, right) =
                if first.skip == second.skip { (first.parent, second.parent) } else { (first.skip, second.skip) };
        }
        left
    }

    fn ancestor(&self, mut scope: Scope, depth: u32) -> Scope {
        while self.node(scope).depth > depth {
            let node = self.node(scope);
            scope = if self.node(node.skip).depth >= depth { node.skip } else { node.parent };
        }
        scope
    }

    fn node(&self, scope: Scope) -> Node {
        self.nodes[scope.index()]
    }
}
