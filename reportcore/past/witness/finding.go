package witness

// FindingKind is what experiments showed to be the reason for a failure.
type FindingKind string

// The kinds. They are a public interface.
const (
	Edit       FindingKind = "edit"
	Order      FindingKind = "order"
	Random     FindingKind = "random"
	NotTheCode FindingKind = "not-the-code"
	Unknown    FindingKind = "unknown"
)
