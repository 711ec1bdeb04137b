// Package guard checks in code what a prompt can only ask for: that a model calls
// the tools it may, in order, with valid and true arguments, without repeats and
// within a budget, and that its answer quotes only what the run has seen.
//
// Guards reach no model, tool or store. They are told what a run has seen and
// done, so trimming the model's context does not blind them. A guard that refuses
// correct work is as faulty as one that lets a mistake through.
package guard
