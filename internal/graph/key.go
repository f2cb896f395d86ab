package graph

// Key says whose time a piece of work is: the call path, or site, and whether that call began in an earlier task.
// The keys of a graph are the numbers below KeyCount, so they can index a slice.
type Key uint32

// The lowest bit says whether the call began in an earlier task, and the others hold the site.
const resumedBit Key = 1

// KeyOf returns the key for a call of a site that begins in the task.
func KeyOf(site int) Key { return Key(site) << 1 }

// KeyCount returns how many keys there are for so many sites.
func KeyCount(sites int) int { return 2 * sites }

// Resumed returns the key for a call of the same site that began in an earlier task.
func (k Key) Resumed() Key { return k | resumedBit }

// IsResumed reports whether the call began in an earlier task.
func (k Key) IsResumed() bool { return k&resumedBit != 0 }

// Site returns the call path.
func (k Key) Site() int { return int(k >> 1) }

// At returns the key of another site, which is resumed if this one is.
func (k Key) At(site int) Key { return KeyOf(site) | k&resumedBit }

// SiteSum adds up a site's entries in a slice that is indexed by key.
func SiteSum(byKey []float64, site int) float64 {
	key := KeyOf(site)
	return byKey[key] + byKey[key.Resumed()]
}
