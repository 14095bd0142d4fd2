/-! ## The rules of automata

Automata stand at vertices of a graph, and those vertices need no inflow. -/

/-- Each arc has a node, the edge that it turns unless it is hidden, and the next node. -/
structure Automaton where
  /-- The name of its hidden moves. -/
  hidden : String
  edges : List String
  arcs : List (String × Option String × String)

def describeArc (node next : String) : String := ":" ++ node ++ ":" ++ next

/-- `Follow edge automata nodes detail next`: each automaton that has the edge takes an arc for it,
and the others keep their nodes. The text `detail` says which arcs they take. -/
inductive Follow (edge : String) : List Automaton → List String → String → List String → Prop where
  | nil : Follow edge [] [] "" []
  | stay : edge ∉ automaton.edges → Follow edge rest nodes detail next →
      Follow edge (automaton :: rest) (node :: nodes) detail (node :: next)
  | take : edge ∈ automaton.edges → (node, some edge, to) ∈ automaton.arcs →
      Follow edge rest nodes detail next →
      Follow edge (automaton :: rest) (node :: nodes) (describeArc node to ++ detail) (to :: next)

/-- A state has the configuration of the graph and the node of each automaton. A move reverses an
edge, which the automata at its ends must follow, or is a hidden arc of one automaton. -/
def Graph.withAutomata (g : Graph) (automata : List Automaton) (start : List Atom)
    (nodes : List String) : System (Configuration × List String) Atom where
  initial s := (g.system start).initial s.1 ∧ s.2 = nodes
  step s move t :=
    (∃ reversal detail, (g.system start).step s.1 reversal t.1 ∧
      Follow reversal.name automata s.2 detail t.2 ∧ move = { reversal with detail }) ∨
    ∃ automaton i node to, (automaton, i) ∈ automata.zipIdx ∧ (node, none, to) ∈ automaton.arcs ∧
      s.2[i]? = some node ∧ t = (s.1, s.2.set i to) ∧
      move = { name := automaton.hidden, detail := describeArc node to, port := none }
  isTrue s
    | .node i node => s.2[i]? = some node
    | atom => s.1.isTrue atom
