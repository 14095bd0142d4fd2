/-! ## The rules of a game on a board

A position lists what each cell holds, and leaves out the cells that never change. The rule file has
been grounded: each of its rules is spelt out for each place where it may ever apply. -/

abbrev Position := List String

/-- The number of a cell, and what it holds. -/
abbrev Content := Nat × String

def Position.isTrue (s : Position) (content : Content) : Bool := s[content.1]? = some content.2

def Position.meets (s : Position) (condition : Condition Content) : Bool := condition.holds s.isTrue

/-- Where a position meets `before`, a rule can put the contents `after` in their cells. -/
structure Rule where
  before : Condition Content
  after : List Content

def Rule.apply (rule : Rule) (s : Position) : Position :=
  rule.after.foldl (fun s (cell, word) => s.set cell word) s

/-- The first of the rules that applies is applied, again and again until none does. -/
def Settles (rules : List Rule) (s t : Position) : Prop :=
  let first (s : Position) := rules.find? (s.meets ·.before)
  Path (fun s rule t => first s = some rule ∧ t = rule.apply s) s t ∧ (first t).isNone

structure Board where
  /-- Each of these moves applies one rule once. -/
  moves : List (String × Rule)
  /-- Each of these moves applies its rules until none applies, and must change something. -/
  everywhere : List (String × List Rule)
  settling : List Rule
  forbidden : Condition Content
  /-- Each port, with the condition under which it points out. -/
  ports : List (Port × Condition Content)

/-- A move turns the port whose condition it changes. A gadget in which it can change two is refused
when it is read. -/
def Board.turned (board : Board) (s t : Position) : Option Port :=
  (board.ports.find? fun (_, isOut) => s.meets isOut != t.meets isOut).map (·.1)

def Board.CanMove (board : Board) (s : Position) (name : String) (t : Position) : Prop :=
  (∃ rule, (name, rule) ∈ board.moves ∧ s.meets rule.before ∧ t = rule.apply s) ∨
    ∃ rules, (name, rules) ∈ board.everywhere ∧ Settles rules s t ∧ t ≠ s

/-- After each move the position settles, and must then have no forbidden pattern. -/
def Board.system (board : Board) (start : Position) : System Position Content where
  initial s := s = start
  step s move t := ∃ moved, board.CanMove s move.name moved ∧ Settles board.settling moved t ∧
    ¬ t.meets board.forbidden ∧ move = { name := move.name, port := board.turned s t }
  isTrue := Position.isTrue

def Board.outward (board : Board) (start : Position) : List Port :=
  (board.ports.filter (start.meets ·.2)).map (·.1)
