package arrival

// overlap is how many lines a change shares with a file, how many it has left to explain, and how many that file has.
type overlap struct {
	shared, open, original int
	// created says that the change made its file, and untouched that the call left the other alone.
	created, untouched bool
}

// renamed is the belief in a file that git removed in the call.
func renamed(o overlap) bool { return o.created && 2*o.shared >= o.original }

// named is the belief in a file that the command line names, or whose folder it does.
func named(o overlap) bool {
	return renamed(o) || o.untouched && o.shared > 1 && o.shared == o.open || o.shared >= minCopied && (o.created || 2*o.shared >= o.open || whole(o))
}

// unnamed is the belief in any other. Files of one kind share boilerplate.
func unnamed(o overlap) bool {
	return o.shared >= minNearCopied && mostly(o) || o.shared >= minWholeCopied && whole(o)
}

// recovered is the belief in an old version of any file, for a call that reads history.
func recovered(o overlap) bool { return o.shared >= minCopied && (2*o.shared >= o.open || whole(o)) }

// doubled is the belief that a file repeats its own lines.
func doubled(o overlap) bool {
	return o.shared >= minCopied && float64(o.shared) >= nearCopy*float64(o.open)
}

func whole(o overlap) bool { return float64(o.shared) >= nearCopy*float64(o.original) }

// namesake is the belief in one that has the new file's name, in another folder.
func namesake(o overlap) bool { return o.created && o.shared >= minCopied && mostly(o) }

func mostly(o overlap) bool {
	return float64(o.shared) >= nearCopy*float64(o.open) || whole(o) && 2*o.shared >= o.open
}
