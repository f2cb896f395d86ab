// Package costs works out for each type how far it can be improved, and what that takes.
//
// ReadLimits reads the user's table. Resolve then gives each type its limit: from that table, else from the run's own
// limits, else the default. Its effort comes from the table, else from its length in lines if that is asked for, else it is 1.
package costs
