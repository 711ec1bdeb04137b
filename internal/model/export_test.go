package model

import "time"

// Hurry shortens a client's waits, for tests that are not about them.
func (c *Client) Hurry() *Client {
	c.backoff = time.Microsecond
	return c
}

// WaitForUsage sets how long a finished stream may stay silent.
func (c *Client) WaitForUsage(grace time.Duration) { c.grace = grace }
