package api

// AutoSynced is the result of "auto_sync", which syncs only if the user has
// turned that on and a sync is due. Hosts call it as often as they like.
type AutoSynced struct {
	Ran bool `json:"ran"`
	// Soon says that a push or a fetch waits for the sync before it to end, or for the least time between two.
	Soon bool `json:"soon,omitempty"`
	// Failure says why the sync failed.
	Failure string `json:"failure,omitempty"`
	// Repeated means that the sync before it failed too, so the user has been told.
	Repeated bool     `json:"repeated,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}
