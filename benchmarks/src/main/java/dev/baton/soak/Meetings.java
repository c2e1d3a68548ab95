package dev.baton.soak;

import com.google.common.io.Closer;
import dev.baton.Action;
import dev.baton.TaskGroup;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Tasks that wait for each other, more of them than there are virtual processors. */
final class Meetings {
  private Meetings() {}

  static void perform(Play play, Dice dice) throws IOException {
    List<Ticket> tickets = new ArrayList<>();
    try (Closer meetings = Closer.create();
        TaskGroup group = TaskGroup.open()) {
      List<Action> sides = new ArrayList<>();
      for (int left = dice.size(24); left > 0; left--) {
        Meeting meeting = meetings.register(Meeting.any(play, dice));
        sides.add(dice.between(0, sides.size()), meeting::await);
        sides.add(dice.between(0, sides.size()), meeting::release);
      }
      for (Action side : sides) {
        Ticket ticket = play.issue("side of a meeting");
        tickets.add(ticket);
        group.run(() -> ticket.run(side));
      }
      group.await();
    } catch (RuntimeException failure) {
      tickets.forEach(Ticket::excuse);
      throw failure;
    }
  }
}
