-- What the fixtures use, and do not manage.
create role reader;
create role member;
create role mapped;
create schema defaults;
create schema granted;
create table granted.items (id int primary key);
create table published (id int primary key);
create foreign data wrapper inert;
create server mapped foreign data wrapper inert;
