// Package core is what every algorithm for task graphs works on: a problem in flat form, and a schedule under construction.
//
//  1. Package sched turns a workload and a platform into a [Problem], whose tasks are numbered in topological order.
//  2. An [Algorithm] decides where and when each task runs. Most rank the tasks by their [Problem.BottomLevels], and place
//     them one by one with a [Builder], which finds each its processors and resources.
//  3. It returns a [Result], which package sched validates and turns into a schedule.
//
// A task's head is a time that must pass before it starts. Its tail is a time that must pass from its start to the end of
// the run. Lower bounds are made of these.
package core
