#include "gpu/buffer_pool.hpp"

#include <algorithm>

namespace wg {
namespace {

/// Rounded up, so that a table that grows a little keeps its memory.
std::size_t block_bytes(const BufferPool::Need& need) {
  constexpr std::size_t granule = std::size_t{64} << 10;
  return divide_up(std::max<std::size_t>(need.bytes, 1), granule) * granule;
}

}  // namespace

Upload upload_of(const ContentsPtr& contents) {
  return contents ? Upload{contents->id(), contents->bytes(), contents} : Upload{};
}

std::vector<void*> BufferPool::take(const std::vector<Need>& needs) {
  for (Block& block : blocks_) block.is_taken = false;
  std::vector<Block*> taken(needs.size());
  for (std::size_t i = 0; i < needs.size(); ++i) taken[i] = take_holder(needs[i]);
  for (std::size_t i = 0; i < needs.size(); ++i) {
    if (taken[i] == nullptr) taken[i] = take_vacant(needs[i]);
  }
  free_untaken(max_spare_bytes);

  std::vector<void*> memory;
  for (std::size_t i = 0; i < needs.size(); ++i) {
    const Need& need = needs[i];
    Block* block = take_holder(need);  // which an earlier need may have filled just now
    if (block == nullptr) {
      block = taken[i];
      if (block == nullptr) {
        block = &blocks_.emplace_front(Block{
            .memory = allocate(block_bytes(need)), .bytes = block_bytes(need), .is_taken = true});
      }
      if (need.contents != nullptr) {
        copy_in_(block->memory.get(),
                 need.contents->bytes.first(std::min(need.contents->bytes.size(), block->bytes)));
        block->contents_id = need.contents->id;
        block->owner = need.contents->owner;
      }
    }
    memory.push_back(block->memory.get());
  }
  return memory;
}

GpuAllocation BufferPool::allocate(std::size_t bytes) {
  try {
    return allocate_(bytes);
  } catch (const GpuError& error) {
    if (error.kind != GpuError::Kind::OutOfMemory) throw;
    free_untaken(0);
    return allocate_(bytes);
  }
}

BufferPool::Block* BufferPool::take_holder(const Need& need) {
  if (need.contents == nullptr) return nullptr;
  return take_block(std::ranges::find_if(blocks_, [&](const Block& block) {
    return block.contents_id == need.contents->id && block.bytes >= block_bytes(need);
  }));
}

BufferPool::Block* BufferPool::take_vacant(const Need& need) {
  Block* vacant = take_block(std::ranges::find_if(blocks_, [&](const Block& block) {
    return !block.is_taken && block.owner.expired() && block.bytes == block_bytes(need);
  }));
  if (vacant != nullptr) vacant->contents_id = 0;
  return vacant;
}

BufferPool::Block* BufferPool::take_block(std::list<Block>::iterator block) {
  if (block == blocks_.end()) return nullptr;
  blocks_.splice(blocks_.begin(), blocks_, block);
  block->is_taken = true;
  return &*block;
}

void BufferPool::free_untaken(std::size_t spare_bytes) {
  blocks_.remove_if([&](const Block& block) {
    if (block.is_taken) return false;
    if (block.owner.expired() || block.bytes > spare_bytes) return true;
    spare_bytes -= block.bytes;
    return false;
  });
}

}  // namespace wg
