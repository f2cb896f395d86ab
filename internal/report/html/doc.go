// Package html writes a document as one HTML file that works offline.
//
//  1. page.go turns each block into what the template takes, and cuts the folders off the user's paths.
//  2. timeline.go packs a timeline into a limited number of bytes: span by span and wait by wait if they fit, and else in bins.
//  3. web/page.html lays out prose, tables, bars and the flame graph as plain HTML, so that a page reads without scripts.
//     Plots, sliders and timelines go in as JSON, which the scripts in web/ draw.
//  4. assets.go puts those scripts, the styles and uPlot into the file.
//
// html/template escapes all text. The page's security policy forbids it to load anything.
package html
