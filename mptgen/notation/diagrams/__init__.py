"""Pictures of trees and world tables. One layout, in points, serves every format."""
