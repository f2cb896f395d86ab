// Package farm recognises a task farm: a master that deals its jobs to whichever worker asks first.
//
// A faster farm deals its jobs differently, so a prediction must not keep each job on its worker.
//
//  1. Two or more ranks talk mostly to one other, which makes them its workers (farm.go).
//  2. A worker's first message after a reply is a request. The master's collectives divide those into phases (requests.go).
//  3. The order and the times of the requests tell a farm from an exchange with fixed partners (signs.go).
//     Where the archive knows its wildcards, they only have to tell it from a server (known.go).
//  4. The master may take jobs itself, whenever no worker asks (own_jobs.go). A thread of its own that asks is a worker.
package farm
