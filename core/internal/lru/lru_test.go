package lru

import "testing"

func TestWhatIsUsedStaysAndTheRestIsBounded(t *testing.T) {
	cache := New[int, int](10_000)
	for key := range 1000 {
		cache.Put(key, -key, 900)
		if _, ok := cache.Get(0); !ok {
			t.Fatalf("the value in constant use was dropped after %d others", key)
		}
	}
	if held := len(cache.newer) + len(cache.older); held > 12 {
		t.Errorf("it holds %d values, where about 10 fit", held)
	}
	if value, ok := cache.Get(999); !ok || value != -999 {
		t.Errorf("the newest value is %d, %v", value, ok)
	}
}

func TestRestKeepsWhatEveryCallUsesAndLittleElse(t *testing.T) {
	const steady = 20
	cache := New[int, int](160_000)
	for call := range 1000 {
		for key := range steady {
			if _, ok := cache.Get(key); !ok && call > 0 {
				t.Fatalf("call %d lost value %d", call, key)
			} else if !ok {
				cache.Put(key, 0, 900)
			}
		}
		cache.Put(steady+call, 0, 900)
		cache.Rest()
	}
	if held := len(cache.newer) + len(cache.older); held > steady+2 {
		t.Errorf("it holds %d values, where each call uses %d", held, steady+1)
	}
}
