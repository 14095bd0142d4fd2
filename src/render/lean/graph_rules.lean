/-! ## The rules of constraint logic

After Hearn and Demaine, "Games, Puzzles, and Computation". -/

structure Vertex where
  name : String
  minInflow : Nat

/-- An end of an edge, with the weight that the edge has there. -/
structure End where
  vertex : String
  weight : Nat

/-- An edge with no second end is a port. -/
structure Edge where
  name : String
  first : End
  second : Option End

structure Graph where
  /-- Whether each edge can be reversed only once. -/
  bounded : Bool
  vertices : List Vertex
  edges : List Edge

/-- Edges are numbered by their places in `Graph.edges`. Bit `e` of `sides` is set if edge `e` points
away from its first end. In a bounded game, bit `e` of `reversed` is set once it has moved. -/
structure Configuration where
  sides : Nat
  reversed : Nat
  deriving DecidableEq

inductive Atom where
  | side (edge : Nat) (isSet : Bool)
  | reversed (edge : Nat)
  /-- This is for graphs that have automata as vertices. -/
  | node (automaton : Nat) (node : String)
  deriving DecidableEq

def Configuration.isTrue (s : Configuration) : Atom → Bool
  | .side e isSet => s.sides.testBit e == isSet
  | .reversed e => s.reversed.testBit e
  | .node .. => false

/-- An edge gives its weight to the vertex that it points at, and nothing to any other. -/
def Edge.inflow (edge : Edge) (side : Bool) (vertex : Vertex) : Nat :=
  match if side then edge.second else some edge.first with
  | some head => if head.vertex = vertex.name then head.weight else 0
  | none => 0

def Edge.isLoop (edge : Edge) : Bool := edge.second.any (·.vertex = edge.first.vertex)

def Edge.move (edge : Edge) : Move :=
  { name := edge.name, port := if edge.second.isNone then some edge.name else none }

namespace Graph
variable (g : Graph)

def inflow (s : Configuration) (vertex : Vertex) : Nat :=
  (g.edges.zipIdx.map fun (edge, e) => edge.inflow (s.sides.testBit e) vertex).sum

/-- A configuration is legal if each vertex has its minimum inflow. -/
def IsLegal (s : Configuration) : Prop := ∀ vertex ∈ g.vertices, vertex.minInflow ≤ g.inflow s vertex

def reverse (s : Configuration) (e : Nat) : Configuration where
  sides := s.sides ^^^ 1 <<< e
  reversed := if g.bounded then s.reversed ||| 1 <<< e else s.reversed

/-- Each edge is a move, except that a loop never moves. -/
def moves : List (Move × Nat) :=
  (g.edges.zipIdx.filter (!·.1.isLoop)).map fun (edge, e) => (edge.move, e)

/-- A move reverses an edge that is not used up, into a legal configuration. The initial states are
all the legal ways to direct the edges that agree with `start`. -/
def system (start : List Atom) : System Configuration Atom where
  initial s := s.sides < 2 ^ g.edges.length ∧ s.reversed = 0 ∧ start.all s.isTrue ∧ g.IsLegal s
  step s move t := ∃ e, (move, e) ∈ g.moves ∧ ¬ s.reversed.testBit e ∧ t = g.reverse s e ∧ g.IsLegal t
  isTrue := Configuration.isTrue

/-! The statements of a gadget file name the edges, and these turn the names into numbers. -/

def number (edge : String) : Nat := g.edges.findIdx (·.name = edge)
def pointsIn (port : String) : Atom := .side (g.number port) false
def pointsOut (port : String) : Atom := .side (g.number port) true
def pointsAt (edge vertex : String) : Atom :=
  .side (g.number edge) (g.edges.any fun it => it.name = edge ∧ it.first.vertex ≠ vertex)
def isReversed (edge : String) : Atom := .reversed (g.number edge)

/-- The ports that point out at a start. -/
def outward (start : List Atom) : List Port :=
  (g.edges.filterMap (·.move.port)).filter (g.pointsOut · ∈ start)

end Graph
