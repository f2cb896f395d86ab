// Package farm recognises a task farm: a master that deals its jobs to whichever worker asks first.
//
// A faster farm deals its jobs differently, so a prediction must not keep each job on its worker. But OTF2 does not show
// that a receive had a wildcard, and a farm is known only by its pattern:
//
//  1. Two or more ranks talk mostly to one other, which makes them its workers (farm.go).
//  2. A worker's first message after a reply is a request. The master's collectives divide those into phases (requests.go).
//  3. The order and the times of the requests tell a farm from an exchange with fixed partners (signs.go).
package farm
